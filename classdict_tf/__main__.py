"""`python -m classdict_tf` is the `classdict` command."""

from classdict_tf.cli.main import main

main()
