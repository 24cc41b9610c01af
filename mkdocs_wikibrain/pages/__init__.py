"""Text to `Page`. Pure functions: no file system, no settings, no clock."""
