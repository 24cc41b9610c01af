- title: a contradicts link counts only between live pages
  rules: [contradiction]
  files:
    a.md: "CONTRADICTS: [[b]]\nCONTRADICTS: [[old]]\n"
    b.md:
    old.md: "---\nstatus: deprecated\n---\nCONTRADICTS: [[b]]\n"
  findings: ["a.md:1 contradiction: contradicts b.md"]

- title: a single-valued field with two values under one heading
  rules: [contradiction]
  files:
    a.md: "## SESSIONS\n\nSESSION_TTL: 24h\nRULE: sign them\nFIX: one\n"
    b.md: "## Sessions\n\nRULE: rotate them\nFIX: two\nSESSION_TTL: 1h"
  findings: ['b.md:5 contradiction: SESSION_TTL is "1h" here, but "24h" in a.md']

- title: no contradiction in another spelling, heading, a repeated key, code or a retired page
  rules: [contradiction]
  files:
    a.md: "## SESSIONS\n\nSESSION_TTL: 24h\nHOST: one\n"
    b.md: "## SESSIONS\n\nSESSION_TTL: 1 day\nHOST: two\nHOST: three\n"
    c.md: "## ADMIN_SESSIONS\n\nSESSION_TTL: 1h\n"
    d.md: "## SESSIONS\n\n```\nSESSION_TTL: 2h\n```\n"
    e.md: "---\nstatus: deprecated\n---\n## SESSIONS\n\nSESSION_TTL: 3h\n"
  findings: []

- title: two clients may differ, but a client's page and a shared one are in one scope
  rules: [contradiction]
  files:
    a.md: "## SESSIONS\n\nSESSION_TTL: 24h\n"
    clients/acme/a.md: "## SESSIONS\n\nSESSION_TTL: 1h\nREGION: eu\n"
    clients/globex/a.md: "## SESSIONS\n\nREGION: us\n"
  findings: ["clients/acme/a.md:3 contradiction: in a.md"]

- title: a field that each page fills in for its own subject
  rules: [contradiction]
  files: {a.md: "## API\n\nPORT: 1\n", b.md: "## API\n\nPORT: 2\n", c.md: "## API\n\nPORT: 3\n", d.md: "## API\n\nPORT: 4\n"}
  findings: []

- title: versions against a package.json
  options: {versions_from: [docs/package.json]}
  files:
    package.json: '{"dependencies": {"next": "^15.1.0", "@angular/core": "~18.0.0", "express": "5"}}'
    a.md: |
      We use Next.js 14.
      We use Next.js 15 and Next.js 16, `Next.js 13`, and Next.js 12 or later.
      Since Next.js 13, the next 3 releases, and Express 2 items.
      Angular v17.1
    clients/acme/a.md: "Next.js 12\n"
  findings: ['a.md:1 outdated-version: "Next.js 14" is older than the 15.1.0', "a.md:4 outdated-version"]

- title: versions against a pyproject.toml, by path
  options: {paths: {clients/acme/: {versions_from: [docs/pyproject.toml]}}}
  files:
    pyproject.toml: "[project]\nrequires-python = '>=3.12'\ndependencies = ['Django[argon2]<6,>=5.1', 'httpx<1']\n"
    a.md: "Python 3.9\n"
    clients/acme/a.md: "Python 3.9\nPython 3, Python 3.12, Django 5.0, httpx 0.2\nDjango 4.2\n"
  findings: ["clients/acme/a.md:1 outdated-version", "clients/acme/a.md:3 outdated-version: 5.1"]

- title: low confidence is under 0.3, and a page with none is not reported
  options: {preset: compiled}
  rules: [low-confidence]
  files:
    a.md: "---\nsources: [talk]\nlast_updated: 2026-12-25\n---\n"
    b.md: "---\nsources: [talk]\nlast_updated: 2026-12-18\n---\n"
    c.md: "---\nlast_updated: 2020-01-01\n---\n"
  findings: ["b.md:2 low-confidence: 0.28"]

- title: low retention is under 0.3, at the category's rate
  options: {preset: compiled, retention_rates: {decision: 0}}
  rules: [low-retention]
  files:
    a.md: "---\nlast_updated: 2025-11-07\n---\n"
    b.md: "---\nlast_updated: 2025-10-24\n---\n"
    c.md: "---\nlast_updated: 2020-01-01\ncategory: decision\n---\n"
    undated.md:
  findings: ["b.md:2 low-retention: 0.29"]

- title: low quality is under 5, and spares indexes
  options: {preset: compiled}
  rules: [low-quality]
  files:
    index.md: "[[a]] [[b]]\n"
    a.md: "---\nsources: [talk]\ntags: [x]\n---\n"
    b.md: "---\nsources: [talk]\ntags: [x]\n---\n[[a]]\n"
  findings: ["a.md:1 low-quality: 4 of 10; it lacks a summary"]

- title: a title that is named but not linked
  options: {preset: compiled}
  rules: [unlinked-mention]
  files:
    pooling.md: "# Connection pooling\n"
    redis.md: "# Redis\n"
    a.md: "Mind connection pooling, and connection pooling again.\nWe run Redis here.\n"
    b.md: "Mind connection pooling: see [[pooling]].\n"
    c.md: "## Connection pooling\n\n`connection pooling`, reconnection poolings and redis.\n"
  findings: ["a.md:1 unlinked-mention: link to pooling.md", "a.md:2 unlinked-mention: link to redis.md"]

- title: a domain that is named, but never a client's page
  options: {preset: agentic}
  rules: [unlinked-mention]
  files:
    domains/payments/index.md: "# Money\n"
    domains/payments/a.md: "NOTE: ask payments\n"
    domains/web/a.md: "NOTE: ask payments about the secret plan\n"
    clients/acme/plan.md: "# Secret plan\n"
  findings: ["domains/web/a.md:1 unlinked-mention: domains/payments/index.md"]

- title: a page's first three mentions
  options: {preset: compiled}
  rules: [unlinked-mention]
  files:
    {a.md: "# Plan a\n", b.md: "# Plan b\n", c.md: "# Plan c\n", d.md: "# Plan d\n", e.md: "plan a\nplan b\nplan c\nplan d\n"}
  findings: ["e.md:1 unlinked-mention", "e.md:2 unlinked-mention", "e.md:3 unlinked-mention"]

- title: a missing page is wanted by several pages of one scope
  rules: [missing-page]
  files:
    a.md: "[[Rate limits]] [[once]] [[once]] ![[x.png]]\n"
    b.md: "[r](rate-limits.md) ![[x.png]]\n"
    clients/acme/a.md: "[[private]]\n"
    clients/globex/a.md: "[[private]]\n"
  findings: ["a.md:1 missing-page: 2 pages link to [[Rate limits]]"]

- title: banned phrases of the settings, the company and each client
  options: {banned_phrases: [game changer]}
  files:
    company/brand/index.md: "---\nbanned_words: [synergy]\n---\nNever say synergy.\n"
    a.md: "A Game-Changer.\nSynergy, but cheap.\n`synergy` and synergyless\n"
    clients/acme/brand.md: "---\nbanned_words: [cheap]\n---\n"
    clients/acme/a.md: "Cheap synergy.\n"
    clients/globex/a.md: "Cheap.\n"
  findings: ['a.md:1 banned-phrase: "Game-Changer"', "a.md:2 banned-phrase: Synergy", "clients/acme/a.md:1 banned-phrase: Cheap"]

- title: what a generated page needs
  options: {preset: compiled}
  rules: [missing-section]
  files:
    raw/papers/p.md:
    notes.md:
    concepts/index.md:
    concepts/a.md: "[p](../raw/papers/p.md)\n\n## Counter Arguments\n\n## Sources\n\n[[notes]]\n"
    entities/b.md: |
      ---
      explored: false
      confidence: low
      ---
      ## Counter-arguments
      ## Data gaps
      ## Sources
      ### Papers
      [[raw/papers/p]]
  findings:
    - "concepts/a.md:1 missing-section: `explored`"
    - "concepts/a.md:1 missing-section: `confidence`"
    - "concepts/a.md:1 missing-section: Data gaps"
    - "concepts/a.md:5 missing-section: nothing in raw/"

- title: a frame has substance and leads to its children
  options: {preset: fractal}
  rules: [thin-frame]
  files:
    a/INDEX.md: &substance |
      Orders and accounts are in PostgreSQL, and uploads are in object storage. Nothing that matters is kept on the
      disk of an application server, so any of them can be replaced at any time.

      Both stores are copied to a second region each night, and a restore is rehearsed every quarter.
    a/SOURCES.md:
    a/b/INDEX.md: *substance
    c/INDEX.md: "# C\n\n- [A](../a/INDEX.md)\n"
    d/notes.md:
  findings: ["a/INDEX.md:1 thin-frame: a/b/INDEX.md", "c/INDEX.md:1 thin-frame: too little", "d/notes.md:1 thin-frame: d/INDEX.md"]

- title: a crosslink leads into another top-level branch
  options: {preset: fractal}
  rules: [missing-crosslink]
  files:
    INDEX.md:
    a/INDEX.md: "[b](b/INDEX.md) [up](../INDEX.md)\n"
    a/b/INDEX.md: "[c](../../c/INDEX.md)\n"
    c/INDEX.md: "[b](../a/b/INDEX.md)\n"
  findings: ["a/INDEX.md:1 missing-crosslink"]

- title: a tree of one branch needs no crosslink
  options: {preset: fractal}
  rules: [missing-crosslink]
  files: {a/INDEX.md: , clients/acme/INDEX.md: }
  findings: []
