"""Word alignment of a parallel corpus."""
