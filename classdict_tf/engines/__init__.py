"""The translation engines that classdict can drive."""
