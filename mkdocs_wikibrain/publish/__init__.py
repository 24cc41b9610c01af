"""A wiki to what is published of it: the manifests, the Markdown beside them, and figures of its health."""
