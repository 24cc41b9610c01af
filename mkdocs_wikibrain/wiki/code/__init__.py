"""What the wiki's pages say about the code."""
