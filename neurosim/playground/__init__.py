"""A network that learns while its settings are changed."""
