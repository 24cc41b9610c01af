"""The MkDocs door. No other package imports MkDocs."""
