"""Every limit in one place. The manual's page on commands lists them."""

MB = 1024 * 1024

PAGE_BYTES = 1 * MB
NOTEBOOK_BYTES = 20 * MB
NESTING = 16
SECONDS = 120
SLOW_SECONDS = 900
MEMORY_BYTES = 4096 * MB
OUTPUT_BYTES = 4 * MB
QUOTED_CHARACTERS = 50_000
FIGURE_BYTES = 1 * MB
