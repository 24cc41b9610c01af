"""A wiki and a task to hits, or to a bundle."""
