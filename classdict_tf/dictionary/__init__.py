"""The class dictionary: its entries, its file, and finding them in text."""
