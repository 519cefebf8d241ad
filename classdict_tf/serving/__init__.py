"""The classifier as a SavedModel."""
