"""From a document to a raw copy, a source page and claims on other pages."""
