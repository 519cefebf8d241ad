"""Quantities as values: parsed once from Japanese, written once in English, compared by value."""
