"""A parallel corpus, and the examples that are taken from it."""
