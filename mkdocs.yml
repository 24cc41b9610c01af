site_name: Fernhollow Software wiki
docs_dir: sample_site

theme:
  name: material
  font: false
  features:
    - navigation.prune
    - navigation.indexes
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: teal
      toggle:
        icon: material/weather-night
        name: Switch to dark mode
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: teal
      toggle:
        icon: material/weather-sunny
        name: Switch to light mode

markdown_extensions:
  - admonition
  - attr_list
  - tables
  - pymdownx.superfences
  - toc:
      permalink: true

# Keeps clients off the site if the wikibrain plugin does not run, as under Zensical. The plugin ignores this line.
exclude_docs: |
  **/clients/**

plugins:
  - search
  - wikibrain:
      # Every client is linted; only those listed here are in the built site.
      publish_clients: [acme]
      agents:
        backend:
          role: API engineer
          team: platform
          domains: [backend, payments, infrastructure]
          clients: [acme, globex]
        frontend:
          role: Interface engineer
          team: product
          domains: [frontend]
          clients: [acme]
        reviewer:
          role: Code reviewer
          team: quality
          domains: [backend, frontend, payments, infrastructure]
          clients: [acme, globex]
      work_types:
        api-bug: backend
        migration: backend
        ui-bug: frontend
        accessibility: frontend
        refund: payments
        deploy: infrastructure
        incident: infrastructure
