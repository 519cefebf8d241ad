"""Phrase-based translation in Moses' file formats: train, tune, decode."""
