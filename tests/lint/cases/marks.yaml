- title: decision records in the forms of Nygard and adr-tools
  files:
    adr/index.md: "[1](1.md) [2](2.md) [3](3.md) [4](4.md)\n"
    adr/1.md: "# 1. Cron\n\nDate: 2024-01-05\n\n## Status\n\nAccepted\n\nSuperceded by [4. Queue](4.md)\n\n## Context\n"
    adr/2.md: "# Mongo\n\n## Status\n\nRejected\n"
    adr/3.md: "# 3. At\n\n## Context\n\n## Decision\n\n## Status\n\nAccepted\n\n## Consequences\n"
    adr/4.md: "# 4. Queue\n\n## Status\n\nAccepted\n\nSupersedes [3. At](3.md)\n\nAmended by [6](6.md)\n\n## Context\n\nUnlike [2](2.md).\n"
    adr/5.md: "# ADR 5: Bus\n\n## Date\n\n5 March 2024\n\n## Status\n\n~~Accepted~~ **Superseded** by\n[ADR 4](4.md)\n"
    adr/6.md: "# ADR 6\n\n## Status\n\nSuperseded in part by [4](4.md)\n"
    adr/7.md: "# ADR 7\n\nDate: YYYY-MM-DD\n\n## Status\n\nPending\n"
    live.md: "[1](adr/1.md)\n[2](adr/2.md)\n[3](adr/3.md)\n[5](adr/5.md)\n[6](adr/6.md)\n"
  findings:
    - "live.md:1 retired-link: link to adr/4.md instead"
    - "live.md:2 retired-link: is deprecated"
    - "live.md:3 retired-link: link to adr/4.md instead"
    - "live.md:4 retired-link: link to adr/4.md instead"
  meta:
    adr/1.md: {status: superseded, updated: 2024-01-05}
    adr/4.md: {status: current}
    adr/5.md: {updated: 2024-03-05}
    adr/7.md: {status: draft, updated: null}

- title: decision records in MADR's forms, and in a table
  files:
    new.md:
    a.md: "# A\n\n* Status: superseded by [ADR-5](new.md)\n* Deciders: Ann\n* Date: 2024-02-01\n\n## Context and Problem Statement\n\n## Decision Outcome\n"
    b.md: "---\nstatus: superseded by [ADR-5](new.md)\ndate: 2024-02-02\n---\n"
    c.md: "---\nstatus: superseded by ADR-0123\n---\n"
    d.md: "# ADR-4\n\n| | |\n|---|---|\n| **Status** | Rejected |\n| Date | 2024-02-04 |\n"
    e.md: "---\nstatus: on hold\n---\n# E\n\n## Considered Options\n\n## Decision Outcome\n"
  findings: []
  links: {a.md: [new.md superseded-by], b.md: [new.md superseded-by]}
  meta:
    a.md: {status: superseded, updated: 2024-02-01}
    c.md: {status: superseded}
    d.md: {status: deprecated, updated: 2024-02-04}
    e.md: {status: draft}

- title: a rejected page replaces nothing
  files: {old.md: "", no.md: "---\nstatus: rejected\nsupersedes: old.md\n---\n", live.md: "[[old]]\n"}
  findings: []
  meta: {no.md: {status: deprecated}}

- title: a section named Status that is about something else
  files:
    a.md: "# Orders\n\n## Status\n\n- Draft: not sent yet\n- Rejected: the bank said no\n"
    b.md: "# Jobs\n\n## Status\n\nRejected jobs are retried.\n"
    c.md: "# Flags\n\n## Old flag\n\n### Status\n\nDeprecated\n"
    d.md: "# ADR 1\n\n## Status\n\n<!-- Proposed\nRejected -->\n\n```\nRejected\n```\n\nAccepted\n"
  findings: []
  meta: {a.md: {status: current}, b.md: {status: current}, c.md: {status: current}, d.md: {status: current}}

- title: other tools' switches make a draft
  files:
    a.md: "---\ndraft: true\nstatus: current\n---\n"
    b.md: "---\npublish: false\n---\n"
    c.md: "+++\ndraft = true\n+++\n"
    d.md: "---\npublished: False\n---\n"
    e.md: "---\ndraft: false\npublish: true\npublished: 2024-01-01\n---\n"
  findings: []
  meta: {a.md: {status: draft}, b.md: {status: draft}, c.md: {status: draft}, d.md: {status: draft}, e.md: {status: current}}

- title: the progress of a subject and free text are no faults, but a typo is
  files:
    a.md: "---\nstatus: completed\n---\n"
    b.md: "---\nstatus: [\"[[In progress]]\"]\n---\n"
    c.md: "# C\n\n**Status:** 3 of 5 services moved\n"
    d.md: "# D\n\n**Status:** Rejected requests are being counted\n"
    e.md: "# E\n\n**Status:** Depreciated\n"
    f.md: "---\nstatus: drfat\n---\n"
    g.md: "---\nstatus: pending\n---\n"
  findings: ["e.md:3 invalid-metadata: deprecated", "f.md:2 invalid-metadata: draft"]
  meta: {a.md: {status: current}, d.md: {status: current}, g.md: {status: current}}
