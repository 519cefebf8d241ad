"""Adapters between file formats and `Document`. Each changes a file's prose and nothing else."""
