"""A snippet runs in a fresh process and leaves a record."""
