"""What the site tells programs: its own tools, search, and anyone else."""
