"""A task to what an agent is given."""
