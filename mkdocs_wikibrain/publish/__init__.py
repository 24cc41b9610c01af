"""What is published of a wiki: the manifests, the Markdown beside them, and its health figures."""
