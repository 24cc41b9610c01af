"""Finding things in the text of a wiki's pages."""
