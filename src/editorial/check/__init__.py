"""Page and record to findings."""
