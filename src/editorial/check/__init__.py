"""A page and its record give findings."""
