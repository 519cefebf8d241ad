"""Section 4 of Takai et al.: conditions, cross-validation and the report."""
