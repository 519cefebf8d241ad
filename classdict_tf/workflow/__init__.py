"""The work directory, the stage runner, and what each stage does."""
