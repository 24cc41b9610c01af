"""Reading the hosts' transcripts, with one module for each host. `learn` and `hook --replay` both read through it."""
