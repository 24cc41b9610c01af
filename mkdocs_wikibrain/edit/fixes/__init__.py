"""What `lint --fix` does."""
