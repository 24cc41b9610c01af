"""A rule is a function of a wiki and the pages to check. Its docstring is its documentation.

The docstring says what the rule finds and why that matters, and gives a `Bad:` and a `Good:` example as files
under `==> path` lines. `wikibrain explain` and docs/rules.md print it, and the tests run its examples.
A rule about the wiki as a whole may yield problems on any page; the runner keeps those that were asked for.
"""
