"""What happens inside a snippet's own process."""
