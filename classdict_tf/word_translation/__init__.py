"""Choosing the English of a word in its sentence, after Uchimoto et al.

Method 1 (`agreement`) looks for an example from the translation memory in the sentence. Method 2 is
a classifier for each headword, whose classes are the word's English translations: `paper` is the
paper's, and `ridge` the default. `training` builds a `translator` from the examples that
`gathering` collects, and `chooser` brings its choices into full translations. `measuring` tries
it against the user's engine, whose translations are `evidence` too.

`storage` saves the model's dataclasses by class and field name, so renaming one changes the format.
"""
