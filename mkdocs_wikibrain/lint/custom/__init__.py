"""Rules that users write: loading them, and running them."""
