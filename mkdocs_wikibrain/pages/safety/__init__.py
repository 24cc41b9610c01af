"""What must not reach a reader: secrets, hidden text and merge conflicts."""
