"""Every limit in one place. The manual's page on commands lists them."""

MB = 1024 * 1024

PAGE_BYTES = 1 * MB
NOTEBOOK_BYTES = 20 * MB
ORIGINAL_BYTES = 200 * MB  # of a file that a draft is made from, outputs and all
ADOPTED_BYTES = 2 * MB  # of the data files that are copied for a draft
NESTING = 16
FORMULA_CHARACTERS = 10_000
FORMULA_COMMANDS = 500
FORMULA_NESTING = 20
SECONDS = 120
SLOW_SECONDS = 900
MUTANT_SECONDS = 1  # of the processor, on top of MUTANT_SLOWDOWN times what the solution took
MUTANT_SLOWDOWN = 5
MEMORY_BYTES = 4096 * MB
OUTPUT_BYTES = 4 * MB
QUOTED_CHARACTERS = 50_000
FIGURE_BYTES = 1 * MB
PICTURE_BYTES = 1 * MB
VARIANTS = 12  # of each template
VARIANT_ANSWERS = 8  # different ones, at least

# The preview keeps a copy of a run's process after each cell that takes this long.
CHECKPOINT_SECONDS = 0.3
CHECKPOINTS = 4
CHECKPOINT_BYTES = 4096 * MB  # for all of one run's
