"""The MkDocs theme: Material, with our identity."""
