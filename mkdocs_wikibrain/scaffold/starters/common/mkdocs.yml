site_name: @NAME@

theme:
  name: material
  font: false  # no requests to a font host
  features:
    - navigation.indexes
    - navigation.prune  # keeps the build of a large wiki quick
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: {icon: material/weather-night, name: Switch to dark}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: {icon: material/weather-sunny, name: Switch to light}

markdown_extensions:
  - admonition
  - attr_list
  - pymdownx.superfences
  - toc: {permalink: true}

# Keeps clients off the site if the wikibrain plugin does not run, as under Zensical. The plugin ignores this line.
exclude_docs: |
  **/clients/**

plugins:
  - search
  - wikibrain:
      preset: @PRESET@
      # A client is left out of the built site until it is listed here. A static host has no access control.
      publish_clients: []
