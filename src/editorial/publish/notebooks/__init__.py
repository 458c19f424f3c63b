"""A page as notebooks that run with nothing of this project installed."""
