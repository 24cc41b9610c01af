"""Writing a whole project: `init` starts a wiki, and `export` writes one that needs no plugin."""
