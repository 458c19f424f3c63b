"""All that knows MkDocs and Material: the plugin, the theme, and our patches of both."""
