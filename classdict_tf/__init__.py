"""Class dictionaries for Japanese-English translation, built with no annotator."""

__version__ = "0.2.0"
