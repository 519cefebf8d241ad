"""The experiment in section 4 of Takai et al., and `check` on the user's own text."""
