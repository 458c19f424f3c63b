"""`editorial new NAME --from FILE`: someone's notebook or Markdown file, as a draft of a page."""
