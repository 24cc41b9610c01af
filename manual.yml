# The manual: `mkdocs serve -f manual.yml`. mkdocs.yml is the sample wiki's.
site_name: wikibrain
docs_dir: docs
site_dir: site-manual
exclude_docs: |
  *.py

theme:
  name: material
  font: false
  features: [navigation.sections, content.code.copy]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default, primary: teal}
    - {media: "(prefers-color-scheme: dark)", scheme: slate, primary: teal}

extra_css: [manual.css]

markdown_extensions:
  - pymdownx.highlight: {pygments_lang_class: true}    # for manual.css
  - pymdownx.superfences
  - toc:
      permalink: true

plugins:
  - search
  - wikibrain:
      preset: open
      fail_on: warning
      # A manual is held to the code, not to the calendar.
      rules: {missing-code: error, changed-value: error, stale: off, undated: off}
      paths:
        rules.md: {rules: {secret: off}}    # it shows what a secret looks like
      views: {strip: false, health: false, graph: false, context: false, proposals: false}

nav:
  - Home: index.md
  - tutorial.md
  - Start a wiki: [import.md, obsidian.md, presets.md]
  - Keep it sound: [linting.md, fixes.md, custom-rules.md, code.md, affected.md, upkeep.md]
  - Publish it: [site.md, clients.md, views.md]
  - Give it to agents: [connect.md, triggers.md, hook.md, context.md, agents.md]
  - Change it: [writing.md, review.md, history.md]
  - Let it learn: [learning.md, sources.md, models.md]
  - Reference: [commands.md, python.md, settings.md, pages.md, rules.md, trust.md, manifest.md, records.md, figures.md, glossary.md]
  - Contribute: [contributing.md, architecture.md]
