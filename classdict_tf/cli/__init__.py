"""The `classdict` command."""
