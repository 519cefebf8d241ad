"""Translation above any engine. docs/architecture.md shows a line's path through these modules."""
