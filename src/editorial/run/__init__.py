"""Snippet to record. `worker` is the code that shares a process with the snippet."""
