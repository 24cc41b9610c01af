"""Building the bundle: the pages that an agent is given for a task."""
