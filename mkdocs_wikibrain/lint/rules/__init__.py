"""The built-in rules. To add one, write a function with `@rule` in one of these modules.

It takes the wiki and the pages to check. A rule about the wiki as a whole may yield problems on any page; the runner
keeps those that were asked for. A rule about one page goes under `@on_each_page` as well, takes that page alone,
and is cached.

The docstring says what the rule finds and why that matters, and gives a `Bad:` and a `Good:` example as files
under `==> path` lines. `wikibrain explain` and docs/rules.md print it, and the tests run its examples.
"""
