"""Starting a new wiki."""
