- title: unquoted wikilinks in a row spoil the frontmatter but not the page
  files: {b.md: "", a.md: "---\nstatus: draft\nrelated: [[a]], [[b]]\n---\n[[gone]]\n"}
  findings: ['a.md:3 invalid-frontmatter: write related: ["[[a]]", "[[b]]"]', "a.md:5 broken-link"]
  meta: {a.md: {status: draft}}

- title: other frontmatter that is not YAML
  files:
    a.md: "---\ntitle: One: two\n---\n"
    b.md: "---\ntitle: Open\n\nText\n"
    c.md: "---\n- a\n---\n"
    d.md: "---\ntitle: *nothing\n---\n"
    rules.md: "---\n\nText between two rules.\n\n---\n"
  findings:
    - "a.md:2 invalid-frontmatter: quote a value"
    - "b.md:1 invalid-frontmatter: never closed"
    - "c.md:2 invalid-frontmatter: `key: value`"
    - "d.md:2 invalid-frontmatter: not defined"

- title: the ways to say superseded
  files:
    x.md: "---\nsupersedes: c.md\n---\n"
    a.md: "---\nsuperseded_by: [[x]]\n---\n"
    b.md: "# B\n\n**Status**: ⚠️ SUPERSEDED by [[x]]\n"
    c.md:
    d.md: "# D\n\nSUPERSEDED_BY: [[a]]\n"
    live.md: "[[a]]\n[[b]]\n[[c]]\n[[d]]\n[[a]] (retired) ~~[[b]]~~\n"
  findings:
    - "live.md:1 retired-link: link to x.md instead"
    - "live.md:2 retired-link: link to x.md instead"
    - "live.md:3 retired-link: link to x.md instead"
    - "live.md:4 retired-link: link to x.md instead"

- title: talk of replacement does not retire a page
  files:
    x.md:
    a.md: "# A\n\n**Status**: Current, and partly superseded by [[x]]\n"
    b.md: "# Tools\n\n## Cron\n\n- **Replaced by**: [[x]]\n"
    clients/acme/own.md: "---\nsupersedes: x.md\n---\n"
    live.md: "[[a]] [[b]] [[x]]\n"
  findings: []

- title: an archive and a deprecated client retire their pages
  files:
    archive/old.md:
    clients/acme/archive/plan.md:
    clients/acme/a.md: "[[plan]]\n"
    clients/gone/index.md: "---\nstatus: deprecated\n---\n"
    clients/gone/a.md: "[[old]]\n"
    a.md: "[[old]]\n"
  findings: ["a.md:1 retired-link: is deprecated", "clients/acme/a.md:1 retired-link"]

- title: a header in the body
  files:
    a.md: "OWNER: platform\nUPDATED: 2026-12-01\nSCOPE: api, jobs\nAGENTS: backend (primary, always), reviewer\n"
    b.md: "# B\n\n**Status**: Draft\n\n**Last Confirmed**: 2026-12-02\n\n**Sources**: [[a]], [[c]]\n"
    c.md: "---\nowner: web\n---\n# C\n\nOWNER: other\n\n## PART\n\nSTATUS: draft\n"
  findings: []
  meta:
    a.md: {owner: platform, updated: 2026-12-01, scope: [api, jobs], agents: [backend, reviewer]}
    b.md: {title: B, status: draft, confirmed: 2026-12-02, sources: 2}
    c.md: {owner: web, status: current}

- title: line ends, a byte order mark and blank lines change nothing
  files:
    crlf.md: {text: &page "---\ntitle: T\ntags: [a]\n---\n[[gone]]\n", newline: "\r\n"}
    bom.md: {text: *page, encoding: utf-8-sig}
    cut.md: "---\ntitle: T\ntags: [a]\n---"
    gap.md: "\n---\ntitle: T\ntags: [a]\n---\n"
    dots.md: "---\ntitle: T\ntags: [a]\n...\n"
  findings: ["bom.md:5 broken-link", "crlf.md:5 broken-link"]
  meta: {crlf.md: &clean {title: T, tags: [a]}, bom.md: *clean, cut.md: *clean, gap.md: *clean, dots.md: *clean}

- title: values are text as typed
  files:
    a.md: "---\ntitle: 2026-05-26\ntags: [no, 1.10, 2024]\n---\n"
    b.md: "---\ntags: a, b\naliases: One, two\n---\n"
    c.md: "---\ntags: [\"#a\"]\naliases: [One, 2]\n---\n"
    d.md: "---\ntags: [null]\naliases: null\n---\n"
  findings: []
  meta:
    a.md: {title: "2026-05-26", tags: ["no", "1.10", "2024"]}
    b.md: {tags: [a, b], aliases: ["One, two"]}
    c.md: {tags: [a], aliases: [One, "2"]}
    d.md: {tags: [], aliases: []}

- title: keys and openings that trip other readers
  files:
    a.md: "---\ncontent: x\nhandler: y\n1: z\ntitle: T\n---\n"
    b.md: "{\n\"title\": \"T\"\n}\n"
    c.md: "TEMPLATE: runbook\nSEARCH: all\nTAGS: k3s\n"
  findings: []
  meta: {a.md: {title: T}, b.md: {title: ""}, c.md: {tags: [k3s]}}

- title: the spellings of a date
  files:
    a.md: "---\nlast_updated: \"2026-03-24\"\nStatus: Current\n---\n"
    b.md: "---\nlast_updated: 2026/03/24\n---\n"
    c.md: "---\nlast_updated: 24 March 2026\n---\n"
    d.md: "---\nlast_updated: 2026-03-24T10:00:00Z\n---\n"
    e.md: "---\ndate: {created: 2020-01-01, updated: 2026-03-24}\nreviewed: 2026-04-01\n---\n"
    f.md: "---\ndate: 24/03/2026\nreviewed: false\n---\n"
  findings: []
  meta:
    a.md: {updated: 2026-03-24, status: current}
    b.md: &day {updated: 2026-03-24}
    c.md: *day
    d.md: *day
    e.md: {updated: 2026-03-24, confirmed: 2026-04-01}
    f.md: *day

- title: a bad value names its cause and spares the other keys
  files:
    a.md: "---\nlast_updated: 03/04/2026\ntitle: T\n---\n"
    b.md: "---\nlast_updated: 2026-02-30\ntitle: T\n---\n"
    c.md: "---\nlast_updated: 2027-06-01\ntitle: T\n---\n"
    d.md: "---\nstatus: curent\npriority: urgent\nsummary: [a]\nrelevance: 3\ntitle: T\n---\n"
  findings:
    - "a.md:2 invalid-metadata: is ambiguous"
    - "b.md:2 invalid-metadata: not a day in the calendar"
    - "c.md:2 invalid-metadata: in the future"
    - 'd.md:2 invalid-metadata: did you mean "current"?'
    - "d.md:3 invalid-metadata: choose from high, low, medium"
    - "d.md:4 invalid-metadata: must be text"
    - "d.md:5 invalid-metadata: must be a mapping"
  meta: {a.md: &kept {title: T}, b.md: *kept, c.md: *kept, d.md: *kept}

- title: other encodings
  files:
    a.md: {text: "# A\ncafé\n", encoding: latin-1}
    b.md: {text: "# B\n", encoding: utf-16}
    c.md: {text: "# C\n", encoding: utf-16-le}
    d.md: "[[a#x]] [[gone]]\n"
  findings:
    - "a.md:2 unreadable-page: save it as UTF-8"
    - "b.md:1 unreadable-page: save it as UTF-8"
    - "c.md:1 unreadable-page: save it as UTF-8"
    - "d.md:1 broken-link: [[gone]]"

- title: the shapes of related
  files:
    b.md:
    c.md:
    a.md: "---\nrelated: [b.md, \"[[c]]\", \"[x](b.md)\", {path: c.md}, [[b]], \"https://example.org\"]\n---\n"
    d.md: "---\nrelated: b, c\n---\n"
    e.md: "---\nrelated:\n  - [[b]]\n  - gone.md\n---\n"
    f.md: "---\nrelated: true\nredirect: false\n---\n"
  findings: ["e.md:4 broken-link"]
  links: {a.md: [b.md, c.md, b.md, c.md, b.md], d.md: [b.md, c.md], f.md: []}

- title: an oh-my-claudecode page
  bare: true
  files:
    log.md: "[[deleted-long-ago]]\n"
    queue.md:
    auth.md: |
      ---
      title: "Auth"
      tags: ["auth", "jwt"]
      created: 2026-10-01T09:00:00.000Z
      updated: 2026-12-01T23:30:00+09:00
      sources: ["session-41", "src/auth.ts"]
      links: ["queue.md"]
      category: architecture
      confidence: high
      ---
  findings: []
  links: {auth.md: [queue.md]}
  meta: {auth.md: {updated: 2026-12-01, sources: 2, category: architecture, confidence: 0.9}}

- title: an Open Knowledge Format page
  bare: true
  files:
    policy.md: "---\nverified: {by: \"human:ana\", at: 2026-11-01}\nstatus: active\nsource_count: 3\n---\n"
    metrics/margin.md: |
      ---
      type: Metric
      description: What is left.
      sources: [{resource: /policy.md, title: Policy}, {resource: "https://example.org/a"}]
      generated: {by: "process:writer", at: 2026-10-01T10:00:00Z}
      verified: [{by: "human:ana", at: 2026-11-03}, {by: "human:bo", at: 2026-11-02}]
      status: stable
      stale_after: 2027-06-01
      ---
      [The policy](/policy.md)
  findings: []
  links: {metrics/margin.md: [policy.md source, policy.md]}
  meta:
    policy.md: {confirmed: 2026-11-01, status: current, sources: 3}
    metrics/margin.md:
      {category: Metric, summary: What is left., sources: 2, updated: 2026-10-01, confirmed: 2026-11-03,
       stale_after: 2027-06-01}

- title: staleness and its exemptions
  rules: [stale, undated]
  options: {paths: {"news/": {stale_after_days: 10}}}
  files:
    day-90.md: "UPDATED: 2026-09-26\n"
    day-91.md: "UPDATED: 2026-09-25\n"
    confirmed.md: "UPDATED: 2020-01-01\nLAST_CONFIRMED: 2026-12-01\n"
    expired.md: "UPDATED: 2026-12-01\nSTALE_AFTER: 2026-12-24\n"
    news/a.md: "UPDATED: 2026-12-01\n"
    archive/a.md: "UPDATED: 2020-01-01\n"
    company/sessions/a.md: "UPDATED: 2020-01-01\n"
    none.md:
  findings: ["day-91.md:1 stale: 91 days ago", "expired.md:2 stale: past its", "news/a.md:1 stale", "none.md:1 undated"]

- title: the layers
  rules: [layout]
  options: {preset: agentic}
  files:
    index.md:
    log.md:
    archive/a.md:
    notes/a.md:
    clients/index.md:
    clients/loose.md:
    clients/acme/a.md: "---\nlayer: client\n---\n"
    domains/backend/a.md: "---\nlayer: company\n---\n"
  findings:
    - "clients/loose.md:1 layout: no client's folder"
    - "company/:1 layout: layer is missing"
    - "domains/backend/a.md:2 layout: is in the development layer"
    - "notes/a.md:1 layout: outside the layers"

- title: the layers' folder names are settings
  rules: [layout, client-leak]
  options: {preset: agentic, folders: {company: org, development: eng, clients: customers}}
  files: {org/a.md: "[[plan]]\n", eng/b.md: "", customers/acme/plan.md: ""}
  findings: ["org/a.md:1 client-leak"]

- title: tags
  options: {rules: {tag-format: warning}, vague_tags: [See Also]}
  files:
    a.md: "---\ntags: [redis-cache, v1.10, 2024, 备份, हिन्दी, important]\n---\n"
    b.md: "---\ntags: [RedisCache, see-also]\n---\n"
    archive/c.md: "---\ntags: [RedisCache]\n---\n"
  findings: ['b.md:2 tag-format: write "redis-cache"', "b.md:2 tag-format: is vague"]
