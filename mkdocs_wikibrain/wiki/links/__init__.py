"""Where links lead, and the graph that they form."""
