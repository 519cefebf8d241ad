"""Scores of a hypothesis against its reference."""
