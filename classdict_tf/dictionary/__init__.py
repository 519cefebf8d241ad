"""The class dictionary: using its entries, and keeping its file.

In translation, `lookup` finds the entries' spellings in a sentence, and `policy` decides which
apply. In a build, `store` opens the file with its `ledger`, `edits` finds what a person changed
since, `merging` adds a list of names, and `reviews` takes back a copy that was sent for review.
"""
