"""Users' files, and the name pairs in a parallel corpus."""
