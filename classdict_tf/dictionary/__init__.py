"""The reading side of the dictionary.

`lookup` finds the entries' spellings in a sentence, and `policy` decides which of them apply.
"""
