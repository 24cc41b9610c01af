"""From a folder, git or a published site to a wiki."""
