"""Pages and records become HTML, indexes and the catalog."""
