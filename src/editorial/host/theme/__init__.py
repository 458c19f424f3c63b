"""Material for MkDocs, with this site's look and tools."""
