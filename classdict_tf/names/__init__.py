"""Finding names, in sentence pairs and in Japanese alone."""
