"""The Engine protocol, and class-based translation above any engine."""
