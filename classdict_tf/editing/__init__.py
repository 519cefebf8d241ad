"""The writing side of the dictionary.

In a build, `store` opens the file with its `ledger`, `edits` finds what a person changed since,
`merging` adds a list of names, and `reviews` takes back a copy that was sent for review.
"""
