"""Checks and builds a site of worked solutions: read, run, check, publish."""
