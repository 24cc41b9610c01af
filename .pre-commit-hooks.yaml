- id: wikibrain
  name: wikibrain lint
  description: Check the wiki's links, metadata, freshness, format and secrets.
  entry: wikibrain lint
  language: python
  # The whole wiki, on every commit: deleting or moving a file breaks links in pages that did not change.
  pass_filenames: false
  always_run: true
