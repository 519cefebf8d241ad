"""Choosing the English of a word in its sentence, after Uchimoto et al."""
