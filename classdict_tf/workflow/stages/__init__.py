"""The stages' definitions. `graph` joins them."""
