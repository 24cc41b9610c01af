- title: a page with every construct of the format passes
  options: &agentic {preset: agentic}
  files:
    development/index.md:
    development/backups.md: |
      # DOMAIN:STORAGE:NIGHTLY_BACKUPS

      OWNER: storage
      UPDATED: 2026-12-01
      SCOPE: snapshots, retention, restores
      AGENTS: operator (primary), auditor (monthly)

      ## BACKUPS:OVERVIEW

      WHAT: a copy of each volume — taken while it is idle
      PRINCIPLE: a backup counts once it has been restored
      PRINCIPLE: keep two regions

      PURPOSE:
      - survive the loss of a disk
      - undo a bad migration

      ### STEP_1: SNAPSHOT

      LAYER: block (below the file system)
      TOOL: bin/snapshot <volume-id>
      FORMAT: VOLUME: name / SIZE: bytes

      ### FLOW

      FREEZE → COPY → CHECK → THAW

      VOLUME has not changed → keep the last copy
      IF the check fails THEN page the operator and try once more
      USE_WHEN: a volume holds anything that cannot be rebuilt

      GOOD:

      ```text
      Whatever you like goes here, even {volume} and whole sentences.
      ```

      | Copy | Kept |
      |---|---|
      | nightly | a month |

      [[index]] · [the layer](index.md)

      PITFALL: copying a volume while it is written to
      IMPACT: the copy cannot be mounted
      FIX: freeze it first
  findings: []

- title: headings
  options: *agentic
  files:
    a.md: "# Any title\n## Redis: pooling\n## TWO WORDS\n## API:{name}\n## C++:STYLE\n## 备份\n# Second title\n"
  findings:
    - "a.md:2 heading-format: write ## REDIS:POOLING"
    - "a.md:3 heading-format: write ## TWO_WORDS"
    - "a.md:7 heading-format"

- title: near misses of a field
  options: *agentic
  files:
    a.md: |
      OWNER: web
      Rule: even inside the header
      UPDATED: 2026-12-01

      ## PART

      RULE:x
      rule: x
      RULE : x
      **RULE**: x
      Use when: x
      Retries: as many as the caller allows before it gives up
      FIX: a real field

      Timeout: 30 s
    b.md: "# B\n\n**Status**: Current\n**Rule**: x\n"
  findings:
    - 'a.md:2 field-format: write "RULE: "'
    - "a.md:7 field-format"
    - "a.md:8 field-format"
    - "a.md:9 field-format"
    - "a.md:10 field-format"
    - 'a.md:11 field-format: write "USE_WHEN: "'
    - "a.md:12 field-format"
    - "a.md:15 field-format"
    - "b.md:4 field-format"

- title: a sentence with a colon is prose, not a spoilt field
  options: *agentic
  files:
    a.md: |
      Remember: the cache is shared by all of the workers.

      So:

      This sentence is wrapped just before the word
      example: which is no field.

      REDIS:POOLING

      https://example.org/a
  findings: ["a.md:1 prose", "a.md:5 prose"]

- title: pitfalls
  options: *agentic
  files:
    a.md: |
      PITFALL: one
      IMPACT: x

      PITFALL: two
      IMPACT:
      FIX:
      - a list will do

      PITFALL: three

      ## NEXT

      IMPACT: too late
      FIX: too late
  findings:
    - "a.md:1 incomplete-pitfall: no FIX;"
    - "a.md:4 incomplete-pitfall: no IMPACT;"
    - "a.md:9 incomplete-pitfall: no IMPACT and no FIX"

- title: transcripts, archives, records and pages for people are exempt
  options: *agentic
  files:
    company/sessions/a.md: &loose "## Any heading\n\nRule: x\n\nAnd a paragraph of prose too.\n\nPITFALL: x\n"
    archive/a.md: *loose
    clients/acme/archive/a.md: *loose
    log.md: *loose
    raw/a.md: *loose
    people.md: "---\nrelevance: {human: true}\n---\n## Any heading\n\nAnd a paragraph of prose too.\n"
  findings: []

- title: a page or a line opts out
  files:
    a.md: "---\nwikibrain: {disable: [broken-link]}\n---\n[[gone]]\n[a](#gone)\n"
    b.md: "<!-- wikibrain-disable -->\n[[gone]]\n"
    c.md: |
      [[gone]] <!-- wikibrain-disable-line broken-link -->
      [[gone]] <!-- wikibrain-disable-line prose -->
      <!-- wikibrain-disable-next-line prose, broken-link -->

      [[gone]]
      [[gone]] `<!-- wikibrain-disable -->`
    d.md: |
      <!-- wikibrain-disable-next-line secret -->
      ```
      connect

      postgres://app:t7Qm2xV9@db.example.com/app
      ```
    e.md: "---\nstatus: odd  # wikibrain-disable-line invalid-metadata\n---\n"
  findings: ["a.md:5 broken-anchor", "c.md:2 broken-link", "c.md:6 broken-link"]

- title: a rule is set by path, and a later path wins
  options: {rules: {broken-link: "off"}, paths: {"new/": {rules: {broken-link: error}}, "new/old-*": {rules: {broken-link: "off"}}}}
  files: {a.md: &broken "[[gone]]\n", new/a.md: *broken, new/old-a.md: *broken}
  findings: ["new/a.md:1 broken-link"]

- title: a raw source is not linted
  files: {raw/a.md: "---\na: b: c\n---\n[[gone]] postgres://app:t7Qm2xV9@db.example.com/app\n"}
  findings: []
