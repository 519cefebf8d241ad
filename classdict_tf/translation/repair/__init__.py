"""Checking the names of a finished translation, and mending the wrong ones in place."""
