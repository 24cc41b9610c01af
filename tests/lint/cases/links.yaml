- title: code, comments and maths hold no links
  files:
    a.md: |
      `[[x]]` and ``a ` [[x]]``, <!-- [[x]] -->, %% [[x]] %% and $R[[x]]$, \[[x]] and <code>[[x]]</code>

      ```sh
      if [[ -f a ]]; then echo "[b](c.md)"; fi
      ```

      <!--

      [[x]]
      -->

          [[x]]

      $$
      M[[x]]
      $$
  findings: []
  links: {a.md: []}

- title: prices are not maths
  files: {a.md: "From $5 [[x]] to $6.\n"}
  findings: ["a.md:1 broken-link"]

- title: the spellings of a wikilink
  files:
    a.md: "## Some Heading\n\nA line ^block\n"
    b.md: |
      ## Here

      | x | y |
      |---|---|
      | [[a\|b]] | z |

      [[a | b]] [[a.md]] [[A]] [[a#Some Heading]] [[#Here]] [[a#^block]]
  findings: []
  links: {b.md: [a.md, a.md, a.md, a.md, "a.md#some-heading", "b.md#here", "a.md#^block"]}

- title: a wikilink by loose name, title or alias
  files:
    x/Release Notes (Part 2).md:
    x/auth-architecture.md:
    x/one.md: "# C# style\n"
    x/two.md: "---\naliases: [Second Name]\n---\n"
    x/ops/index.md:
    a.md: "[[Release Notes (Part 2)]] [[Auth Architecture]] [[C# style]] [[second name]] [[ops]]\n"
  findings: []
  links: {a.md: [x/Release Notes (Part 2).md, x/auth-architecture.md, x/one.md, x/two.md, x/ops/index.md]}

- title: names that differ in a vowel sign are different names
  files: {x/काम.md: "", a.md: "[[किम]] [[काम]]\n"}
  findings: ["a.md:1 broken-link"]
  links: {a.md: [(missing), x/काम.md]}

- title: images, attachments and names with spaces
  files:
    chart.png:
    my file.md:
    raw/review.pdf:
    a.md: |
      ![[chart.png]] ![a](chart.png "Title") [a](my%20file.md) [a](<my file.md>) [a](my file.md) [[raw/review.pdf]]
      [![a](chart.png)](my%20file.md)
  findings: []
  links: {a.md: [chart.png, chart.png, my file.md, my file.md, my file.md, raw/review.pdf, my file.md, chart.png]}

- title: of several pages with one name the sibling wins, and never another client's
  files:
    a/setup.md:
    b/setup.md:
    c/setup.md:
    clients/globex/setup.md:
    a/page.md: "[[setup]]\n"
    d/page.md: "[[setup]] [[b/setup]]\n"
    clients/acme/page.md: "[[setup]]\n"
  findings:
    - "clients/acme/page.md:1 ambiguous-link: could be a/setup.md, b/setup.md, c/setup.md; add"
    - "d/page.md:1 ambiguous-link: could be a/setup.md, b/setup.md, c/setup.md; add"
  links: {a/page.md: [a/setup.md], d/page.md: [(ambiguous), b/setup.md]}

- title: a near miss is not taken silently
  files: {overview.md: "", a/b.md: "", a.md: "[[overview (a/b)]]\n"}
  findings: ["a.md:1 broken-link: [[overview (a/b)]] does not exist"]

- title: letter case counts in an anchor
  files: {a.md: "## Rollback\n", b.md: "[x](a.md#Rollback)\n"}
  findings: ['b.md:1 broken-anchor: did you mean "#rollback"?']

- title: letter case counts in a path, and a slip gets its nearest page
  files: {setup.md: "", x/a.md: "[x](../Setup.md)\n[x](setpu.md)\n[x](../../gone.md)\n"}
  findings:
    - 'x/a.md:1 broken-link: did you mean "../setup.md"?'
    - 'x/a.md:2 broken-link: did you mean "../setup.md"?'
    - "x/a.md:3 broken-link: outside the docs folder"

- title: links in containers, references and HTML are checked
  files:
    a.md: |
      !!! note
          [x](one.md)

      ???+ note "Déplié"

          [x](two.md)

      === "Tab"

          [x](three.md)

      Term
      :   [x](four.md)

      <div class="grid" markdown>
      `[x](code.md)` [x](five.md)
      </div>

      [x][six], [six] and <a href="seven.md">x</a> <img src='eight.png'>

      [six]: six.md
  findings:
    - "a.md:2 broken-link: one.md"
    - "a.md:6 broken-link: two.md"
    - "a.md:10 broken-link: three.md"
    - "a.md:13 broken-link: four.md"
    - "a.md:16 broken-link: five.md"
    - "a.md:19 broken-link: seven.md"
    - "a.md:19 broken-link: eight.png"
    - "a.md:21 broken-link: six.md"

- title: links in a footnote's later paragraphs are checked
  files: {a.md: "Text[^1]\n\n  [^1]:\n    One\n\n    [x](gone.md)\n"}
  findings: ["a.md:6 broken-link"]

- title: the last definition of a label counts, even straight after text
  files: {b.md: "", a.md: "See [x].\n[x]: gone.md\n[X]: b.md\n"}
  findings: []
  links: {a.md: [b.md]}

- title: a definition that nothing uses is no link, but can still leak
  files:
    clients/acme/plan.md:
    a.md: "[todo]: tomorrow\n[x]: a.md#gone\n[y]: clients/acme/plan.md\n[y]: a.md\n"
  findings: ["a.md:3 client-leak"]

- title: root-absolute, extensionless and external links
  config: "site_url: https://example.org/wiki/\n"
  files:
    x/b.md:
    x/index.md:
    x/a.md: |
      [a](/x/b.md) [a](/wiki/x/b/) [a](b) [a](../b/) [a](b.md?q=1) [a](/x/) [a](../llms.txt)
      [a](https://example.org/gone) [a](//example.org) [a](mailto:a@example.org) [a](http://[host]/x) [a]({{ url }})
  findings: []
  links: {x/a.md: [x/b.md, x/b.md, x/b.md, x/b.md, x/b.md, x/index.md, llms.txt]}

- title: anchors as the default slugifier makes them
  files:
    a.md: |
      # Top
      ## A_B:C
      ## Same
      ## Same
      ## 备份
      #Tight
      ## `code` and [a link](a.md) *here*

      <a name="old"></a> <span id="new"></span>

      [a](#a_bc) [a](#same) [a](#same_1) [a](#_1) [a](#tight) [a](#code-and-a-link-here) [a](#old) [a](#new)
      [a](#备份)
      [a](#same-1)
  findings: ['a.md:12 broken-anchor: depends on its position', "a.md:13 broken-anchor"]

- title: attribute lists set ids
  config: "markdown_extensions: [attr_list]\n"
  files:
    a.md: |
      ## One { #first .wide }
      ## Two {: id="second" }

      ``` { .sh #listing }
      ls
      ```

      [a](#first) [a](#second) [a](#listing)
      [a](#one)
  findings: ["a.md:9 broken-anchor"]

- title: without attr_list the braces are part of the heading
  files: {a.md: "## One { #first }\n\n[a](#one-first)\n"}
  findings: []

- title: the site's own slugifier
  config: |
    markdown_extensions:
      - toc: {slugify: !!python/name:markdown.extensions.toc.slugify_unicode , separator: _}
  files: {a.md: "## 备份\n## Two words\n\n[a](#备份) [a](#%E5%A4%87%E4%BB%BD) [a](#two_words)\n[a](#two-words)\n"}
  findings: ["a.md:5 broken-anchor"]

- title: tabs have anchors where their extension has a slugifier
  config: |
    markdown_extensions:
      - pymdownx.emoji
      - pymdownx.tabbed:
          slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}
          combine_header_slug: true
  files:
    a.md: |
      ## :smile: Logo

      === ":smile: Icon, `bundled`"

          x

      [a](#logo) [a](#logo-icon-bundled)
      [a](#icon-bundled)
  findings: ['a.md:8 broken-anchor: did you mean "#logo-icon-bundled"?']

- title: other tabs have none
  config: "markdown_extensions: [pymdownx.tabbed]\n"
  files: {a.md: "=== \"Icon\"\n\n    x\n\n[a](#icon)\n"}
  findings: ["a.md:5 broken-anchor"]

- title: a page that the build fills in has anchors that cannot be known
  files:
    api.md: "::: shop.Cart\n    options: {}\n"
    snippet.md: "--8<-- \"CHANGES.md\"\n"
    include.md: "{% include-markdown \"../README.md\" %}\n"
    hook.md: "## <!-- setting colour -->\n"
    code.md: "```python\n--8<-- \"cart.py\"\n```\n"
    a.md: |
      [a](api.md#shop.Cart.add) [a](snippet.md#v1) [[include#Getting started]] [a](hook.md#colour)
      [a](code.md#add)
  findings: ["a.md:2 broken-anchor"]
  links: {a.md: ["api.md#shop.Cart.add", "snippet.md#v1", "include.md#getting-started", "hook.md#colour", code.md]}

- title: a bare folder also has a code host's anchors and hidden files
  bare: true
  files:
    .github/CONTRIBUTING.md:
    a.md: "## Same\n## Same\n## 备份\n\n[a](#same-1) [a](#备份) [a](.github/CONTRIBUTING.md)\n[a](.github/gone.md)\n"
  findings: ["a.md:6 broken-link"]

- title: excluded pages, drafts and generated pages
  config: "exclude_docs: private/\ndraft_docs: wip.md\n"
  options: {generated: ["api/"]}
  files:
    private/a.md: "[[gone]]\n"
    wip.md: "[[gone]]\n"
    .hidden/a.md: "[[gone]]\n"
    a.md: "[a](private/a.md)\n[a](wip.md)\n[a](api/cart.md)\n"
  findings: ["a.md:1 broken-link: by exclude_docs", "a.md:2 broken-link: by draft_docs"]

- title: the three ways to type a link
  files:
    b.md:
    a.md: |
      ---
      extends: b
      ---
      [[b]] rel:depends-on, [x](b.md) rel:inspired-by, [[b]]

      CONTRADICTS: [[b]]
      DEPENDS_ON:
      - [[b]]

      SEE: [[b]]
  findings: ["a.md:6 contradiction"]
  links:
    a.md: [b.md extends, b.md depends-on, b.md inspired-by, b.md, b.md contradicts, b.md depends-on, b.md]

- title: every way into another client's folder is a leak
  bare: true
  files:
    clients/index.md: "[Acme](acme/plan.md)\n"
    clients/acme/plan.md: "# Secret Plan\n\n[[shared]] ![[logo.png]]\n"
    clients/acme/logo.png:
    clients/globex/a.md: "[a](../acme/plan.md)\n"
    shared.md: |
      ---
      related: [clients/acme/plan.md]
      ---
      [[Secret Plan]]
      ![a](/clients/acme/logo.png)
      <a href="clients/acme/plan/">a</a>
      [a](clients/acme/not-yet.md)
      [a](../docs/clients/acme/plan.md)
      --8<-- "docs/clients/acme/plan.md"
  findings:
    - "clients/globex/a.md:1 client-leak"
    - "shared.md:2 client-leak"
    - "shared.md:4 client-leak"
    - "shared.md:5 client-leak"
    - "shared.md:6 client-leak"
    - "shared.md:7 client-leak"
    - "shared.md:8 client-leak"
    - "shared.md:9 client-leak"

- title: a client's page is never the suggestion for a shared one
  files: {clients/acme/pricing.md: "", prising.md: "", a.md: "[a](pricing.md)\n"}
  findings: ['a.md:1 broken-link: did you mean "prising.md"?']

- title: redirects are followed, but not in circles
  files:
    new.md:
    old.md: "---\nredirect: new.md\n---\n"
    loop.md: "---\nredirect: loop.md\n---\n"
    a.md: "[[old]]\n[[loop]]\n"
  findings: ["a.md:2 broken-link: leads nowhere", "loop.md:2 broken-link"]
  links: {a.md: [new.md, (missing)]}
