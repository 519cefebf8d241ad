"""Reading and writing the user's files.

`records` turns a file into names, sentence pairs or word classes. It reads rows through `tables`,
for which `sources` recognises the file's format and `layout_finding` decides which column is which.
"""
