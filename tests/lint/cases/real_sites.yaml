- title: maths holds no links
  files:
    a.md: |
      $[u * v](t)$ and $(f * g)[n](t)$ and $2[x](y)$ and 设$[u](t)$为
      \([u * v](t)\) and \[ [x^n](1+x) \] and $a +
      [b](c)$

      $$
      [u * v](t) = \int u(s)

      + [w](t)
      $$

      \begin{align}
      [u](t) &= 1
      \end{align}
  findings: []

- title: links between prices and escaped brackets are still links
  files:
    a.md: |
      From $5 with [the plan](gone) up to 9$.

      Set $HOME, see [x](gone.md), then PATH$ too.

      \(see [setup](gone)\) and \[[1](gone.md)\]
  findings: ["a.md:1 broken-link", "a.md:3 broken-link", "a.md:5 broken-link", "a.md:5 broken-link"]

- title: a home page is an entry page
  bare: true
  rules: [orphan]
  files: {README.md: "", "00 - Home.md": "[[a]]\n", a.md: "", b.md: "[[c]]\n", c.md: "[[b]]\n"}
  findings: ["b.md:1 orphan: only other orphans", "c.md:1 orphan"]

- title: a page may say that it is the home page
  bare: true
  rules: [orphan]
  files: {由此开始.md: "---\npermalink: /\n---\n[[a]]\n", a.md: ""}
  findings: []

- title: with no entry page, only unlinked pages are orphans
  bare: true
  rules: [orphan]
  files: {a.md: "[[b]]\n", b.md: "[[c]]\n", c.md: "", d.md: "", tools/README.md: ""}
  findings: ["a.md:1 orphan: has no entry page", "d.md:1 orphan"]

- title: related pages named from the repository's root
  files:
    solutions/a.md: "---\nrelated: [docs/solutions/b.md, /docs/solutions/b.md, mkdocs.yml, docs/gone.md, docs/clients/acme/c.md]\n---\n"
    solutions/b.md:
    clients/acme/c.md:
  findings: ["solutions/a.md:2 broken-link: docs/gone.md", "solutions/a.md:2 client-leak"]
  links: {solutions/a.md: [solutions/b.md, solutions/b.md, ../mkdocs.yml, (missing), (leak)]}

- title: a source is no page to write
  rules: [broken-link, missing-page]
  files:
    a.md: "---\nsources: [interview.md, raw/gone.md]\n---\n"
    b.md: "---\nsources: [interview.md]\n---\n[[raw/gone]]\n"
  findings: ["a.md:2 broken-link: raw/gone.md", "b.md:4 broken-link"]

- title: a reference with no definition
  files:
    a.md: |
      See [the plan][plan] and [the guide][Guide].
      ![a chart][chart]
      [Pool][app.db.Pool], [`Pool`][], grid[row][col], [0-9][a-z], [1][2], [WIP][UI], `[in code][x]`, [words][^1]

      [guide]: b.md
    b.md:
  findings: ['a.md:1 undefined-reference: "plan"', 'a.md:2 undefined-reference: "chart"']

- title: brackets in ordinary text are no reference
  files:
    a.md: "Read a[i][j], [x][y] and the cell [row][col]. Title it [Bug][Frontend], then press [Ctrl][Shift]. [main][INFO] up\n"
  findings: []

- title: a bare folder's links by Obsidian's rules
  bare: true
  files:
    notes/a.md: "[1](My%20Note.md#Set%20up%20A%20B) [2](my%20note) ![3](p.png) [4](deep/My%20Note.md#^Block) [[My Note#The `x` flag]]\n[5](./My%20Note.md) [6](c.md) [7](deep/My%20Note.md#the_x_flag)\n"
    deep/My Note.md: "## Set up: A/B\n\n![[p.png]]^block\n\n## The `x` flag\n"
    files/p.png:
    clients/acme/c.md:
  findings: ["notes/a.md:2 broken-link: ./My", "notes/a.md:2 broken-link: c.md", "notes/a.md:2 broken-anchor"]

- title: a vault takes the shortest path, as Obsidian does
  bare: true
  files: {.obsidian/app.json: "{}", a.md: "[[x]]\n", b/x.md: "", b/c/x.md: ""}
  findings: []
  links: {a.md: [b/x.md]}

- title: a bare folder's links by GitHub's rules
  bare: true
  files:
    a.md: "[1](/docs/adr/b.md#user-content-हिंदी-x) [2](adr/) [3](adr/b.md#L3-L5) [4](adr/b.md#Set-Up)\n[5](clients/acme/)\n"
    adr/b.md: "## हिंदी x\n\n## Set up\n"
    clients/acme/c.md:
  findings: ["a.md:2 broken-link"]

- title: a site keeps MkDocs' rules
  files: {a.md: "[1](b.md) [2](sub/b.md#Set%20up)\n", sub/b.md: "## Set up\n"}
  findings: ["a.md:1 broken-link", "a.md:1 broken-anchor"]

- title: a page of the nav that git ignores is written before the build
  config: "nav: [a.md, cli.md, gone.md]\n"
  files: {.gitignore: "/cli.md\nprivate.md\n", a.md: "[1](cli.md#run)\n[2](gone.md)\n[3](private.md)\n"}
  findings: ["a.md:2 broken-link", "a.md:3 broken-link"]

- title: a slugifier of an older pymdown-extensions
  config: "markdown_extensions:\n  - toc:\n      slugify: !!python/name:pymdownx.slugs.uslugify\n"
  files: {a.md: "[1](#线段树-a)\n\n## 线段树 A\n"}
  findings: []

- title: a manual's logins are no secrets
  files:
    a.md: "`https://git:github_pat_asdf@github.com/a/b`\n`https://public:koala@proxy.corp.dev`\n`https://deploy:koala@proxy.corp.dev`\n"
  findings: ["a.md:3 secret"]

- title: a link to a bare folder's subfolder reaches its pages
  bare: true
  rules: [orphan]
  files: {README.md: "[decisions](adr/)\n", adr/1.md: "", adr/old/2.md: ""}
  findings: ["adr/old/2.md:1 orphan"]

- title: a bar in a table's code span ends no cell
  files:
    a.md: |
      | Written | Shown |
      |---|---|
      | `![alt|240](a.png)` | [a link](gone.md) |
  findings:
    - "a.md:3 broken-link"
