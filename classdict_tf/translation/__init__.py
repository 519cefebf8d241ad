"""Translation engines, and class-based translation above them."""
