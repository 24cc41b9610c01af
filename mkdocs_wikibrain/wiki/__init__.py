"""A folder to a `Wiki`: the scan, the cache, layers, scope, link targets, the graph and trust."""
