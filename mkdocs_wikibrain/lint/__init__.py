"""A wiki to findings. Rules yield data and never print."""
