"""Checked pages to HTML, indexes, the catalog and notebooks. Nothing here knows of MkDocs."""
