"""The verbs, as Python functions. The package's root exports them."""
