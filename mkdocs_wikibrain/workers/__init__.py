"""Work on other cores."""
