"""Pages and snippets become a typed model that knows its files and lines. Nothing runs here."""
