- title: orphans
  rules: [orphan]
  config: "nav: [index.md, {Part: [in-nav.md]}]\n"
  files:
    index.md: "[[linked]]\n"
    linked.md: "[[further]]\n"
    further.md:
    in-nav.md: "[[from-nav]]\n"
    from-nav.md:
    x/README.md:
    archive/old.md:
    a.md: "[[b]]\n"
    b.md: "[[a]]\n"
    self.md: "[[self]]\n"
  findings: ["a.md:1 orphan: only other orphans", "b.md:1 orphan", "self.md:1 orphan: no page links here"]

- title: a cycle of mixed types is spelled out
  files:
    a.md: "# A\n\nDEPENDS_ON: [[b]]\n"
    b.md: "[[c]] rel:extends\n"
    c.md: "---\ndepends-on: [a]\n---\n"
    d.md: "CONTRADICTS: [[e]]\n"
    e.md: "CONTRADICTS: [[d]]\n"
  findings: ["a.md:3 circular-dependency: a.md -> b.md -> c.md -> a.md", "d.md:1 contradiction", "e.md:1 contradiction"]

- title: pages that supersede each other, but not both ends of one replacement
  files:
    a.md: "---\nsupersedes: b\n---\n"
    b.md: "---\nsupersedes: a\n---\n"
    new.md: "---\nsupersedes: old\n---\n"
    old.md: "---\nsuperseded_by: new\n---\n"
  findings: ["a.md:2 circular-dependency"]

- title: a section may depend on another, but a page not on itself
  files: {a.md: "## ONE\n\n## TWO\n\nDEPENDS_ON: [[#ONE]]\n", b.md: "DEPENDS_ON: [[b]]\n"}
  findings: ["b.md:1 circular-dependency: b.md -> b.md"]

- title: one finding for a tangle, and none for pairs or index pages
  options: {rules: {circular-link: info}}
  files:
    a.md: "[[b]]\n"
    b.md: "[[c]] [[d]]\n"
    c.md: "[[a]]\n"
    d.md: "[[a]]\n"
    e.md: "[[f]]\n"
    f.md: "[[e]]\n"
    index.md: "[[g]]\n"
    g.md: "[[h]]\n"
    h.md: "[[index]]\n"
  findings: ["a.md:1 circular-link: a.md -> b.md -> c.md -> a.md (one loop among 4 pages)"]

- title: one-way links count across domains only
  options: {rules: {one-way-link: info}}
  files:
    domains/web/a.md: "[[b]]\n[[c]] [[c]]\n[[d]]\n"
    domains/web/b.md:
    domains/api/c.md:
    domains/api/d.md: "[[a]]\n"
    clients/acme/e.md: "---\ndomain: web\n---\n[[c]]\n"
  findings: ["domains/web/a.md:2 one-way-link: domains/api/c.md, in the api domain"]

- title: copies count within a scope
  options: {rules: {duplicate-page: warning}}
  files:
    a.md: |
      # Rotating keys
      Make the new key, add it to every server, wait for the old tokens to expire, take the old key away, and
      write the date in the register so that the next person knows when the job is due again for this service.
    b.md: |
      # Key rotation
      Make the new key, add it to every server, wait for the old tokens to expire, take the old key away, and
      write the date in the register so that the next person knows when the job is due again for this system.
    clients/acme/c.md: "# Contacts\n"
    clients/globex/c.md: "# Contacts\n"
    clients/globex/d.md: "# rotating keys\n"
    x/index.md: "# Overview\n"
    y/index.md: "# Overview\n"
  findings: ["b.md:1 duplicate-page: nearly the same text as a.md", "clients/globex/d.md:1 duplicate-page: title as a.md"]

- title: a record retires no page
  files:
    index.md: "[[a]]\n"
    a.md:
    raw/paper.md: "---\nsupersedes: [a]\n---\n"
  findings: []
