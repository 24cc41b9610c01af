"""`wikibrain import`: existing docs and rule files to pages. `kinds/` has one module for each kind of source."""
