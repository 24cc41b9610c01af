"""The MkDocs plugin. No other package imports MkDocs."""
