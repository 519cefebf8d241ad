"""Everything in a line that is not Japanese prose, and so must come back as it went in."""
