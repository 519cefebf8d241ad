"""Normalising, tokenising and casing of Japanese and English."""
