# A wiki with clients, and its hosts' settings, as format 1 wrote them, by path. This file never changes.
.claude/settings.json: |
  {
    "hooks": {
      "SessionStart": [
        {
          "hooks": [
            {
              "type": "command",
              "command": "wikibrain hook --wiki \"$CLAUDE_PROJECT_DIR\"/mkdocs.yml --agent worker --client acme"
            }
          ]
        }
      ],
      "UserPromptSubmit": [
        {
          "hooks": [
            {
              "type": "command",
              "command": "wikibrain hook --wiki \"$CLAUDE_PROJECT_DIR\"/mkdocs.yml --agent worker --client acme"
            }
          ]
        }
      ],
      "SessionEnd": [
        {
          "hooks": [
            {
              "type": "command",
              "command": "wikibrain hook --wiki \"$CLAUDE_PROJECT_DIR\"/mkdocs.yml --agent worker --client acme"
            }
          ]
        }
      ]
    }
  }
.codex/config.toml: |
  [mcp_servers.wikibrain]
  command = "wikibrain"
  args = ["mcp", "--wiki", "mkdocs.yml", "--agent", "worker", "--client", "acme"]
.cursor/mcp.json: |
  {
    "mcpServers": {
      "wikibrain": {
        "command": "wikibrain",
        "args": [
          "mcp",
          "--wiki",
          "${workspaceFolder}/mkdocs.yml",
          "--agent",
          "worker",
          "--client",
          "acme"
        ]
      }
    }
  }
.mcp.json: |
  {
    "mcpServers": {
      "wikibrain": {
        "command": "wikibrain",
        "args": [
          "mcp",
          "--wiki",
          "mkdocs.yml",
          "--agent",
          "worker",
          "--client",
          "acme"
        ]
      }
    }
  }
.wikibrain/.gitignore: |
  # Proposals, learnings and the baseline are meant to be committed. These are not.
  /tokens.json
  /usage/
  /journal/
  /transcripts/
  /spending/
  *.lock
  .*.wikibrain-partial
.wikibrain/accepted/769dcc2895.json: |
  {
    "format": 1,
    "id": "769dcc2895",
    "time": "2026-12-26T11:37:13Z",
    "author": "wikibrain",
    "client": "acme",
    "targets": [
      "clients/acme/pitfalls/backend.md",
      "clients/acme/agents/worker/LEARNINGS.md"
    ],
    "context": "3 sessions agree on a pitfall: Creating a Redis client for every request",
    "confidence": 0.9,
    "change": [],
    "evidence": [
      "afc06373e3ff772f",
      "4c1646896f7bd308",
      "b88182645e2e3e62"
    ]
  }
.wikibrain/baseline.json: |
  {
    "format": 1,
    "findings": [
      {
        "path": "clients/acme/index.md",
        "rule": "prose",
        "about": "a paragraph of prose; write it as KEY: value fields, a list or IF ... THEN lines [67d3]",
        "count": 1
      },
      {
        "path": "clients/globex/index.md",
        "rule": "prose",
        "about": "a paragraph of prose; write it as KEY: value fields, a list or IF ... THEN lines [9645]",
        "count": 1
      },
      {
        "path": "company/",
        "rule": "layout",
        "about": "the company layer is missing; add a page such as company/index.md",
        "count": 1
      },
      {
        "path": "development/cache.md",
        "rule": "prose",
        "about": "a paragraph of prose; write it as KEY: value fields, a list or IF ... THEN lines [1762]",
        "count": 1
      },
      {
        "path": "development/fax.md",
        "rule": "prose",
        "about": "a paragraph of prose; write it as KEY: value fields, a list or IF ... THEN lines [ec3d]",
        "count": 1
      },
      {
        "path": "development/mail.md",
        "rule": "broken-anchor",
        "about": "\"pool.md#nope\"",
        "count": 1
      },
      {
        "path": "development/mail.md",
        "rule": "broken-link",
        "about": "\"gone.md\"",
        "count": 1
      },
      {
        "path": "development/mail.md",
        "rule": "broken-link",
        "about": "[[Nowhere]]",
        "count": 1
      },
      {
        "path": "development/mail.md",
        "rule": "prose",
        "about": "a paragraph of prose; write it as KEY: value fields, a list or IF ... THEN lines [dcf3]",
        "count": 1
      },
      {
        "path": "development/old-cache.md",
        "rule": "prose",
        "about": "a paragraph of prose; write it as KEY: value fields, a list or IF ... THEN lines [3738]",
        "count": 1
      },
      {
        "path": "development/pool.md",
        "rule": "heading-format",
        "about": "heading \"Limits\" is not segments in capitals joined by colons; write ## LIMITS",
        "count": 1
      }
    ]
  }
.wikibrain/journal/00000001/1: |
  # Acme

  Acme ships anvils on Fridays.
.wikibrain/journal/00000001/entry.json: |
  {
    "format": 1,
    "time": "2026-12-26T11:37:10Z",
    "operation": "brand",
    "actor": "root",
    "client": "acme",
    "details": "clients/acme/brand.md",
    "files": [
      {
        "path": "clients/acme/brand.md",
        "before": null,
        "after": "470b10eb9b02f82c121e6da0b1c14836cad289ad322b7cb3a7e742794742477e",
        "is_log": false
      },
      {
        "path": "clients/acme/index.md",
        "before": "1a9ddeb3ae0fdd8cb2f4a78d70099c37358f5967cdac15f1745a42b9897d4d5b",
        "after": "6c377b7d8096df405b032470915f34657f6f1a353df34f08c52d9c9effdd59de",
        "is_log": false
      },
      {
        "path": "clients/acme/log.md",
        "before": null,
        "after": "5de0a6362e698f7d92f0d998daab0b8256e079daa2fa63c72fae9350fca8bc9d",
        "is_log": true
      }
    ],
    "moves": {},
    "purges": [],
    "undoes": null,
    "targets": [
      "clients/acme/brand.md"
    ]
  }
.wikibrain/journal/00000002/0: |
  # Acme

  Acme ships anvils on Fridays.

  <!-- wikibrain:pages -->

  - [Brand foundation of acme](brand.md)

  <!-- /wikibrain:pages -->
.wikibrain/journal/00000002/entry.json: |
  {
    "format": 1,
    "time": "2026-12-26T11:37:10Z",
    "operation": "update",
    "actor": "root",
    "client": "acme",
    "details": "clients/acme/index.md, appended",
    "files": [
      {
        "path": "clients/acme/index.md",
        "before": "6c377b7d8096df405b032470915f34657f6f1a353df34f08c52d9c9effdd59de",
        "after": "3465f40f7ad7be1eda99526c2cd25b4fe5234aeab481a41d5526d101be6a7620",
        "is_log": false
      },
      {
        "path": "clients/acme/log.md",
        "before": "5de0a6362e698f7d92f0d998daab0b8256e079daa2fa63c72fae9350fca8bc9d",
        "after": "6505f2cf33f6beaee749ac140d7ced4ff0f3e4c092c9110921b0d13551cfce17",
        "is_log": true
      }
    ],
    "moves": {},
    "purges": [],
    "undoes": null,
    "targets": [
      "clients/acme/index.md"
    ]
  }
.wikibrain/journal/00000003/1: |
  # Queue

  Three retries.
.wikibrain/journal/00000003/2: |
  # Home

  - [pool](development/pool.md)
  - [queue](development/queue.md)
  - [cache](development/cache.md)
  - [old-cache](development/old-cache.md)
  - [mail](development/mail.md)
  - [fax](development/fax.md)
  - [draft](development/draft.md)
.wikibrain/journal/00000003/entry.json: |
  {
    "format": 1,
    "time": "2026-12-26T11:37:10Z",
    "operation": "move",
    "actor": "root",
    "client": null,
    "details": "development/queue.md to development/jobs.md",
    "files": [
      {
        "path": "development/jobs.md",
        "before": null,
        "after": "610cee862e578ba4de25aafd0bfd3f271c2a95779f9b7a1fffbcbf0b6af9b6f3",
        "is_log": false
      },
      {
        "path": "development/queue.md",
        "before": "610cee862e578ba4de25aafd0bfd3f271c2a95779f9b7a1fffbcbf0b6af9b6f3",
        "after": "a2551a33623d0715ebc8e03bf8be69603a24e5cd4d98660ba6577f8db24fa351",
        "is_log": false
      },
      {
        "path": "index.md",
        "before": "af9227fe3f4a394ffe3e952daa265d1432772e621fea3b48c7eb8fad4189abc9",
        "after": "e1234951c28e2c7232d5b042d522d8a640b3d9518697a7db05ea38e1d7c0ce40",
        "is_log": false
      },
      {
        "path": "development/index.md",
        "before": null,
        "after": "357894e4c6da175c759858c53f1614edb84a58957bf76ea82b9c3290e203726a",
        "is_log": false
      },
      {
        "path": "log.md",
        "before": null,
        "after": "3caf7d5ee2fec423f7ddf3319238985174420c3fa0485360cfb791310cf33fdf",
        "is_log": true
      }
    ],
    "moves": {
      "development/jobs.md": "development/queue.md"
    },
    "purges": [],
    "undoes": null,
    "targets": [
      "development/jobs.md",
      "development/queue.md"
    ]
  }
.wikibrain/journal/00000004/0: |
  {
    "format": 1,
    "id": "57671033ca",
    "time": "2026-12-26T11:37:10Z",
    "author": "agent:worker",
    "client": "globex",
    "targets": [
      "clients/globex/reference/tides.md"
    ],
    "context": "",
    "confidence": null,
    "change": [
      {
        "operation": "add",
        "title": "Tides",
        "content": "High at noon.",
        "path": "clients/globex/reference/tides.md"
      }
    ]
  }
.wikibrain/journal/00000004/entry.json: |
  {
    "format": 1,
    "time": "2026-12-26T11:37:10Z",
    "operation": "reject",
    "actor": "root",
    "client": "globex",
    "details": "proposal 57671033ca by agent:worker for clients/globex/reference/tides.md: no",
    "files": [
      {
        "path": ".wikibrain/pending/57671033ca.json",
        "before": "1bbc3000ca7a635c4e3d1b2e655d26aee0a0ff76829b3a1e940768a78bd7f39f",
        "after": null,
        "is_log": false
      },
      {
        "path": ".wikibrain/rejected/57671033ca.json",
        "before": null,
        "after": "20ee525ffbdc0639bc4fbea90caa672d8e4285b393cbcb9e3ae5f2aa0921bde6",
        "is_log": false
      },
      {
        "path": "clients/globex/log.md",
        "before": null,
        "after": "5d8ed6545ea35ca36972ec0ee781b477d11d317d051478bcc546636ca05cf245",
        "is_log": true
      }
    ],
    "moves": {},
    "purges": [],
    "undoes": null,
    "targets": []
  }
.wikibrain/journal/00000005/3: |
  ---
  last_updated: 2026-12-26
  ---

  # Acme

  Acme ships anvils on Fridays.

  <!-- wikibrain:pages -->

  - [Brand foundation of acme](brand.md)

  <!-- /wikibrain:pages -->

  PAYS: monthly
.wikibrain/journal/00000005/6: |
  {
    "format": 1,
    "id": "769dcc2895",
    "time": "2026-12-26T11:37:13Z",
    "author": "wikibrain",
    "client": "acme",
    "targets": [
      "clients/acme/pitfalls/backend.md",
      "clients/acme/agents/worker/LEARNINGS.md"
    ],
    "context": "3 sessions agree on a pitfall: Creating a Redis client for every request",
    "confidence": 0.9,
    "change": [
      {
        "operation": "extend",
        "title": "Backend pitfalls (acme)",
        "content": "---\nwikibrain: {disable: [duplicate-page]}\n---\n\n## CREATING_A_REDIS_CLIENT_FOR_EVERY_REQUEST\n\nPITFALL: Creating a Redis client for every request\nIMPACT: Connections run out.\nFIX: Share one pool.\nSEEN: in 3 sessions, last on 2026-12-26",
        "path": "clients/acme/pitfalls/backend.md",
        "category": "debugging",
        "summary": "Backend pitfalls, as corroborated in agents' sessions.",
        "addition": "## CREATING_A_REDIS_CLIENT_FOR_EVERY_REQUEST\n\nPITFALL: Creating a Redis client for every request\nIMPACT: Connections run out.\nFIX: Share one pool.\nSEEN: in 3 sessions, last on 2026-12-26"
      },
      {
        "operation": "extend",
        "title": "Learnings of worker (acme)",
        "content": "---\nwikibrain: {disable: [duplicate-page]}\n---\n\n- 2026-12-26: pitfall: Creating a Redis client for every request → Share one pool ([Backend pitfalls (acme)](../../pitfalls/backend.md))",
        "path": "clients/acme/agents/worker/LEARNINGS.md",
        "summary": "The latest corroborated lessons of the worker agent.",
        "addition": "- 2026-12-26: pitfall: Creating a Redis client for every request → Share one pool ([Backend pitfalls (acme)](../../pitfalls/backend.md))",
        "keep": 20
      }
    ],
    "evidence": [
      "afc06373e3ff772f",
      "4c1646896f7bd308",
      "b88182645e2e3e62"
    ]
  }
.wikibrain/journal/00000005/entry.json: |
  {
    "format": 1,
    "time": "2026-12-26T11:37:14Z",
    "operation": "add",
    "actor": "root",
    "client": "acme",
    "details": "clients/acme/pitfalls/backend.md (proposal 769dcc2895 by wikibrain, accepted)",
    "files": [
      {
        "path": "clients/acme/pitfalls/backend.md",
        "before": null,
        "after": "750c2d2e0b1ac74a6cebda67b9b1772dc0ff57f7a517f45a4dad139ca5ead416",
        "is_log": false
      },
      {
        "path": "clients/acme/agents/worker/LEARNINGS.md",
        "before": null,
        "after": "511690f216d604431ac00fa2c10151c72a1aad9b0c24fab0f5fedc571cd30154",
        "is_log": false
      },
      {
        "path": "clients/acme/pitfalls/index.md",
        "before": null,
        "after": "60168e2f6f80b75421fda369c8b19c7eb2a743b7303f8e99a7124e19a12b55f1",
        "is_log": false
      },
      {
        "path": "clients/acme/index.md",
        "before": "3465f40f7ad7be1eda99526c2cd25b4fe5234aeab481a41d5526d101be6a7620",
        "after": "006ac9dcf1ea03abc635974e14c6d3e23016d5433bc2fc79c68a76e170045853",
        "is_log": false
      },
      {
        "path": "clients/acme/agents/worker/index.md",
        "before": null,
        "after": "0ecf6d4937c4f03b92882febcdc4d806d6e838815becd73a191e9c35453e7c30",
        "is_log": false
      },
      {
        "path": "clients/acme/agents/index.md",
        "before": null,
        "after": "d6f86e7b59f4b463c1919a30619d6d6dd948ae79c6e0642d755e809d7e18edfc",
        "is_log": false
      },
      {
        "path": ".wikibrain/pending/769dcc2895.json",
        "before": "3668cec0b29b62d9252abe5ab3defa7edab36d1fbba7fe529b5fe0d9e545b83f",
        "after": null,
        "is_log": false
      },
      {
        "path": ".wikibrain/accepted/769dcc2895.json",
        "before": null,
        "after": "17115bbbeb679f57ebed86fbb24c9b243ec3722af8cb04c45a57f77e72968953",
        "is_log": false
      },
      {
        "path": "clients/acme/log.md",
        "before": "6505f2cf33f6beaee749ac140d7ced4ff0f3e4c092c9110921b0d13551cfce17",
        "after": "6cb90faf5ec5a5276b781be6e0309af52af0a18fc894eee9bbf200704497d073",
        "is_log": true
      }
    ],
    "moves": {},
    "purges": [],
    "undoes": null,
    "targets": [
      "clients/acme/pitfalls/backend.md"
    ]
  }
.wikibrain/journal/00000006/0: |
  {
    "format": 1,
    "id": "a29a8859b9",
    "time": "2026-12-26T11:37:13Z",
    "author": "agent:worker",
    "client": "acme",
    "targets": [
      "clients/acme/sessions/2026-12-26-90afad.md"
    ],
    "context": "the episode of session s1",
    "confidence": null,
    "change": [
      {
        "operation": "extend",
        "title": "Session 90afad of 2026-12-26 (acme)",
        "content": "---\nwikibrain: {disable: [duplicate-page]}\n---\n\n## WORKED_ON\n\nTASK: Creating a Redis client for every request\nAGENT: worker\nSESSION: s1\nDATE: 2026-12-26\n\n## DISCOVERIES\n\n- Pitfall: Creating a Redis client for every request; impact: Connections run out; fix: Share one pool",
        "path": "clients/acme/sessions/2026-12-26-90afad.md",
        "category": "session-log",
        "tags": [
          "episode"
        ],
        "summary": "What one session found, whether or not another has corroborated it."
      },
      {
        "operation": "extend",
        "title": "Session 90afad of 2026-12-26 (acme)",
        "content": "- Pitfall: Creating a Redis client for every request; impact: Connections run out; fix: Share one pool",
        "path": "clients/acme/sessions/2026-12-26-90afad.md",
        "addition": "- Pitfall: Creating a Redis client for every request; impact: Connections run out; fix: Share one pool",
        "section": "Discoveries"
      }
    ],
    "evidence": [
      "episode:b88182645e2e3e62"
    ]
  }
.wikibrain/journal/00000006/entry.json: |
  {
    "format": 1,
    "time": "2026-12-26T11:37:14Z",
    "operation": "reject",
    "actor": "root",
    "client": "acme",
    "details": "proposal a29a8859b9 by agent:worker for clients/acme/sessions/2026-12-26-90afad.md",
    "files": [
      {
        "path": ".wikibrain/pending/a29a8859b9.json",
        "before": "7c3aadfc2683e2f3d050cf3446a0f1d8f7ae9390e5b31d99c3124f106fce62fd",
        "after": null,
        "is_log": false
      },
      {
        "path": ".wikibrain/rejected/a29a8859b9.json",
        "before": null,
        "after": "6144f4e8e725fbe0b12198938d7abba3fe9315d1ca82c734f26824c29828b0e3",
        "is_log": false
      },
      {
        "path": "clients/acme/log.md",
        "before": "6cb90faf5ec5a5276b781be6e0309af52af0a18fc894eee9bbf200704497d073",
        "after": "d60d5ed08275d17cd2dcfaf151031627bccdbfad950455c54d8802e14b0faaa8",
        "is_log": true
      }
    ],
    "moves": {},
    "purges": [],
    "undoes": null,
    "targets": []
  }
.wikibrain/journal/00000007/0: |
  {
    "format": 1,
    "id": "3fee5d7db0",
    "time": "2026-12-26T11:37:13Z",
    "author": "agent:worker",
    "client": "acme",
    "targets": [
      "clients/acme/sessions/2026-12-26-d6145b.md"
    ],
    "context": "the episode of session s2",
    "confidence": null,
    "change": [
      {
        "operation": "extend",
        "title": "Session d6145b of 2026-12-26 (acme)",
        "content": "---\nwikibrain: {disable: [duplicate-page]}\n---\n\n## WORKED_ON\n\nTASK: Creating a Redis client for every request\nAGENT: worker\nSESSION: s2\nDATE: 2026-12-26\n\n## DISCOVERIES\n\n- Pitfall: Creating a Redis client for every request; impact: Connections run out; fix: Share one pool",
        "path": "clients/acme/sessions/2026-12-26-d6145b.md",
        "category": "session-log",
        "tags": [
          "episode"
        ],
        "summary": "What one session found, whether or not another has corroborated it."
      },
      {
        "operation": "extend",
        "title": "Session d6145b of 2026-12-26 (acme)",
        "content": "- Pitfall: Creating a Redis client for every request; impact: Connections run out; fix: Share one pool",
        "path": "clients/acme/sessions/2026-12-26-d6145b.md",
        "addition": "- Pitfall: Creating a Redis client for every request; impact: Connections run out; fix: Share one pool",
        "section": "Discoveries"
      }
    ],
    "evidence": [
      "episode:4c1646896f7bd308"
    ]
  }
.wikibrain/journal/00000007/entry.json: |
  {
    "format": 1,
    "time": "2026-12-26T11:37:14Z",
    "operation": "reject",
    "actor": "root",
    "client": "acme",
    "details": "proposal 3fee5d7db0 by agent:worker for clients/acme/sessions/2026-12-26-d6145b.md",
    "files": [
      {
        "path": ".wikibrain/pending/3fee5d7db0.json",
        "before": "2cc3de1a4f40cc58cd76acad3d4965bfb1a6e369992cd73306b5c4b4f348e4cd",
        "after": null,
        "is_log": false
      },
      {
        "path": ".wikibrain/rejected/3fee5d7db0.json",
        "before": null,
        "after": "2ef07e42f816f8c4346f5566e6f07b8cba4da36adc1df26049c94c13fb470fd8",
        "is_log": false
      },
      {
        "path": "clients/acme/log.md",
        "before": "d60d5ed08275d17cd2dcfaf151031627bccdbfad950455c54d8802e14b0faaa8",
        "after": "b7a5589a950b2b226e96a9da1ade8ae6d8b819f3af20c0a2f1d2f8cc51806bad",
        "is_log": true
      }
    ],
    "moves": {},
    "purges": [],
    "undoes": null,
    "targets": []
  }
.wikibrain/journal/00000008/entry.json: |
  {
    "format": 1,
    "time": "2026-12-26T11:37:15Z",
    "operation": "maintain",
    "actor": "root",
    "client": null,
    "details": "records written: 1",
    "files": [
      {
        "path": "lint-report.md",
        "before": null,
        "after": "d8c4552a2eb59805051a9f5db34da27c47672b444da1890324b611aa11bc42a5",
        "is_log": false
      },
      {
        "path": "clients/acme/lint-report.md",
        "before": null,
        "after": "ed2a06cc4fb4f36f4245bab703ff32673ab90286900b9a9ea4a5d4b7acea26f6",
        "is_log": false
      },
      {
        "path": "clients/globex/lint-report.md",
        "before": null,
        "after": "e853de79ed6f4e5fcbdd4ca800d216b0c670d077f6e362c4f66d2e077f97cbde",
        "is_log": false
      },
      {
        "path": "log.md",
        "before": "3caf7d5ee2fec423f7ddf3319238985174420c3fa0485360cfb791310cf33fdf",
        "after": "71903bd5344b98a917bc1dbcbf6a12e7f36878874f541b752f2d1a944ee4a6b9",
        "is_log": true
      },
      {
        "path": "clients/acme/log.md",
        "before": "b7a5589a950b2b226e96a9da1ade8ae6d8b819f3af20c0a2f1d2f8cc51806bad",
        "after": "b868be58a0668c2684cd0fa4db2c07a16683085aa06f03a871144579825ca575",
        "is_log": true
      },
      {
        "path": "clients/globex/log.md",
        "before": "5d8ed6545ea35ca36972ec0ee781b477d11d317d051478bcc546636ca05cf245",
        "after": "ad994f386c7fa6fab255e5dd3466ec36007093d38f8def5bab70a841fca85aa7",
        "is_log": true
      }
    ],
    "moves": {},
    "purges": [],
    "undoes": null,
    "targets": []
  }
.wikibrain/learnings/4c1646896f7bd308.json: |
  {
    "format": 1,
    "id": "4c1646896f7bd308",
    "time": "2026-12-26T11:37:13Z",
    "session": "s2",
    "agent": "worker",
    "client": "acme",
    "says": {
      "kind": "pitfall",
      "summary": "Creating a Redis client for every request",
      "confidence": 0.9,
      "impact": "Connections run out.",
      "fix": "Share one pool.",
      "domain": "backend"
    }
  }
.wikibrain/learnings/aa323ea184618407.json: |
  {
    "format": 1,
    "id": "aa323ea184618407",
    "time": "2026-12-26T11:37:14Z",
    "session": "s9",
    "agent": "worker",
    "client": null,
    "says": {
      "kind": "contradiction",
      "summary": "Jobs are retried five times, not three",
      "confidence": 0.7,
      "subject": "development/jobs.md"
    }
  }
.wikibrain/learnings/afc06373e3ff772f.json: |
  {
    "format": 1,
    "id": "afc06373e3ff772f",
    "time": "2026-12-26T11:37:11Z",
    "session": "s0",
    "agent": "worker",
    "client": "acme",
    "says": {
      "kind": "pitfall",
      "summary": "Creating a Redis client for every request",
      "confidence": 0.9,
      "impact": "Connections run out.",
      "fix": "Share one pool.",
      "domain": "backend"
    }
  }
.wikibrain/learnings/b88182645e2e3e62.json: |
  {
    "format": 1,
    "id": "b88182645e2e3e62",
    "time": "2026-12-26T11:37:13Z",
    "session": "s1",
    "agent": "worker",
    "client": "acme",
    "says": {
      "kind": "pitfall",
      "summary": "Creating a Redis client for every request",
      "confidence": 0.9,
      "impact": "Connections run out.",
      "fix": "Share one pool.",
      "domain": "backend"
    }
  }
.wikibrain/pending/16fb5e5eb2.json: |
  {
    "format": 1,
    "id": "16fb5e5eb2",
    "time": "2026-12-26T11:37:11Z",
    "author": "agent:worker",
    "client": null,
    "targets": [
      "development/old-cache.md",
      "development/cache.md"
    ],
    "context": "",
    "confidence": null,
    "change": [
      {
        "operation": "supersede",
        "page": "development/old-cache.md",
        "by": "development/cache.md",
        "reason": "replaced"
      }
    ]
  }
.wikibrain/pending/1ad1a7c922.json: |
  {
    "format": 1,
    "id": "1ad1a7c922",
    "time": "2026-12-26T11:37:11Z",
    "author": "agent:worker",
    "client": null,
    "targets": [
      "development/decisions/export-format.md"
    ],
    "context": "the crystal of Export format",
    "confidence": null,
    "change": [
      {
        "operation": "extend",
        "title": "Export format",
        "content": "## QUESTION\n\nQUESTION: which format?\n\n## DECISION\n\nDECISION: exports are Parquet\nDATE: 2026-12-26",
        "path": "development/decisions/export-format.md",
        "category": "decision",
        "tags": [
          "crystal"
        ],
        "summary": "exports are Parquet"
      },
      {
        "operation": "extend",
        "title": "Export format",
        "content": "QUESTION: which format?",
        "path": "development/decisions/export-format.md",
        "addition": "QUESTION: which format?",
        "section": "Question"
      },
      {
        "operation": "extend",
        "title": "Export format",
        "content": "DECISION: exports are Parquet\nDATE: 2026-12-26",
        "path": "development/decisions/export-format.md",
        "addition": "DECISION: exports are Parquet\nDATE: 2026-12-26",
        "section": "Decision"
      }
    ],
    "evidence": [
      "crystal:dedf3a43805ffea5"
    ]
  }
.wikibrain/pending/470ac4873e.json: |
  {
    "format": 1,
    "id": "470ac4873e",
    "time": "2026-12-26T11:37:11Z",
    "author": "agent:worker",
    "client": null,
    "targets": [
      "development/pool.md"
    ],
    "context": "",
    "confidence": null,
    "change": [
      {
        "operation": "update",
        "page": "development/pool.md",
        "content": "Two minutes.",
        "section": "Limits",
        "base": "# Pool\n\nTen connections.\n\n## Limits\n\nOne minute.\n"
      }
    ]
  }
.wikibrain/pending/47f90965d0.json: |
  {
    "format": 1,
    "id": "47f90965d0",
    "time": "2026-12-26T11:37:13Z",
    "author": "agent:worker",
    "client": "acme",
    "targets": [
      "clients/acme/sessions/2026-12-26-c8106d.md"
    ],
    "context": "the episode of session s0",
    "confidence": null,
    "change": [
      {
        "operation": "extend",
        "title": "Session c8106d of 2026-12-26 (acme)",
        "content": "---\nwikibrain: {disable: [duplicate-page]}\n---\n\n## WORKED_ON\n\nTASK: Creating a Redis client for every request\nAGENT: worker\nSESSION: s0\nDATE: 2026-12-26\n\n## DISCOVERIES\n\n- Pitfall: Creating a Redis client for every request; impact: Connections run out; fix: Share one pool",
        "path": "clients/acme/sessions/2026-12-26-c8106d.md",
        "category": "session-log",
        "tags": [
          "episode"
        ],
        "summary": "What one session found, whether or not another has corroborated it."
      },
      {
        "operation": "extend",
        "title": "Session c8106d of 2026-12-26 (acme)",
        "content": "- Pitfall: Creating a Redis client for every request; impact: Connections run out; fix: Share one pool",
        "path": "clients/acme/sessions/2026-12-26-c8106d.md",
        "addition": "- Pitfall: Creating a Redis client for every request; impact: Connections run out; fix: Share one pool",
        "section": "Discoveries"
      }
    ],
    "evidence": [
      "episode:afc06373e3ff772f"
    ]
  }
.wikibrain/pending/52afeecee7.json: |
  {
    "format": 1,
    "id": "52afeecee7",
    "time": "2026-12-26T11:37:11Z",
    "author": "agent:worker",
    "client": "acme",
    "targets": [
      "clients/acme/reference/invoices.md"
    ],
    "context": "",
    "confidence": null,
    "change": [
      {
        "operation": "add",
        "title": "Invoices",
        "content": "Invoices are in euros.",
        "path": "clients/acme/reference/invoices.md",
        "tags": [
          "billing"
        ]
      }
    ]
  }
.wikibrain/pending/6100106da5.json: |
  {
    "format": 1,
    "id": "6100106da5",
    "time": "2026-12-26T11:37:14Z",
    "author": "agent:worker",
    "client": null,
    "targets": [
      "company/sessions/2026-12-26-c6e418.md"
    ],
    "context": "the episode of session s9",
    "confidence": null,
    "change": [
      {
        "operation": "extend",
        "title": "Session c6e418 of 2026-12-26",
        "content": "---\nwikibrain: {disable: [duplicate-page]}\n---\n\n## WORKED_ON\n\nTASK: Jobs are retried five times, not three\nAGENT: worker\nSESSION: s9\nDATE: 2026-12-26\n\n## DISCOVERIES\n\n- At odds with [Queue](../../development/jobs.md): Jobs are retried five times, not three",
        "path": "company/sessions/2026-12-26-c6e418.md",
        "category": "session-log",
        "tags": [
          "episode"
        ],
        "summary": "What one session found, whether or not another has corroborated it."
      },
      {
        "operation": "extend",
        "title": "Session c6e418 of 2026-12-26",
        "content": "- At odds with [Queue](../../development/jobs.md): Jobs are retried five times, not three",
        "path": "company/sessions/2026-12-26-c6e418.md",
        "addition": "- At odds with [Queue](../../development/jobs.md): Jobs are retried five times, not three",
        "section": "Discoveries"
      }
    ],
    "evidence": [
      "episode:aa323ea184618407"
    ]
  }
.wikibrain/pending/aeada74b5a.json: |
  {
    "format": 1,
    "id": "aeada74b5a",
    "time": "2026-12-26T11:37:11Z",
    "author": "agent:worker",
    "client": null,
    "targets": [
      "archive/development/draft.md",
      "development/draft.md"
    ],
    "context": "",
    "confidence": null,
    "change": [
      {
        "operation": "delete",
        "page": "development/draft.md",
        "reason": "empty"
      }
    ]
  }
.wikibrain/pending/b52cf203aa.json: |
  {
    "format": 1,
    "id": "b52cf203aa",
    "time": "2026-12-26T11:37:11Z",
    "author": "agent:worker",
    "client": null,
    "targets": [
      "development/reference/backups.md",
      "development/cache.md"
    ],
    "context": "",
    "confidence": null,
    "change": [
      {
        "operation": "ingest",
        "title": "Backups",
        "content": "Backups run nightly.",
        "path": "development/reference/backups.md",
        "confidence": "high"
      },
      {
        "operation": "ingest",
        "title": "Cache",
        "content": "Misses are logged.",
        "path": "development/cache.md"
      }
    ]
  }
.wikibrain/pending/ba86d92db7.json: |
  {
    "format": 1,
    "id": "ba86d92db7",
    "time": "2026-12-26T11:37:11Z",
    "author": "agent:worker",
    "client": null,
    "targets": [
      "archive/development/fax.md",
      "development/fax.md"
    ],
    "context": "",
    "confidence": null,
    "change": [
      {
        "operation": "deprecate",
        "page": "development/fax.md",
        "reason": "unused"
      }
    ]
  }
.wikibrain/pending/f6d5a571b5.json: |
  {
    "format": 1,
    "id": "f6d5a571b5",
    "time": "2026-12-26T11:37:14Z",
    "author": "wikibrain",
    "client": null,
    "targets": [
      "development/evolution/pending/dispute-of-queue.md"
    ],
    "context": "development/jobs.md needs review: a session found otherwise",
    "confidence": null,
    "change": [
      {
        "operation": "extend",
        "title": "Dispute of Queue",
        "content": "---\ncontradicts: [\"../../jobs.md\"]\npriority: low\nwikibrain: {disable: [duplicate-page]}\n---\n\n## REVIEW\n\nPAGE: [Queue](../../jobs.md)\nTODO: correct or confirm the page, then deprecate this entry\n\n## OBJECTIONS\n\n- Jobs are retried five times, not three",
        "path": "development/evolution/pending/dispute-of-queue.md",
        "summary": "What has been found against Queue, until someone settles it.",
        "addition": "- Jobs are retried five times, not three",
        "section": "Objections"
      }
    ],
    "evidence": [
      "remark:aa323ea184618407"
    ]
  }
.wikibrain/rejected/3fee5d7db0.json: |
  {
    "format": 1,
    "id": "3fee5d7db0",
    "time": "2026-12-26T11:37:13Z",
    "author": "agent:worker",
    "client": "acme",
    "targets": [
      "clients/acme/sessions/2026-12-26-d6145b.md"
    ],
    "context": "the episode of session s2",
    "confidence": null,
    "change": [
      {
        "operation": "extend",
        "title": "Session d6145b of 2026-12-26 (acme)",
        "content": "---\nwikibrain: {disable: [duplicate-page]}\n---\n\n## WORKED_ON\n\nTASK: Creating a Redis client for every request\nAGENT: worker\nSESSION: s2\nDATE: 2026-12-26\n\n## DISCOVERIES\n\n- Pitfall: Creating a Redis client for every request; impact: Connections run out; fix: Share one pool",
        "path": "clients/acme/sessions/2026-12-26-d6145b.md",
        "category": "session-log",
        "tags": [
          "episode"
        ],
        "summary": "What one session found, whether or not another has corroborated it."
      },
      {
        "operation": "extend",
        "title": "Session d6145b of 2026-12-26 (acme)",
        "content": "- Pitfall: Creating a Redis client for every request; impact: Connections run out; fix: Share one pool",
        "path": "clients/acme/sessions/2026-12-26-d6145b.md",
        "addition": "- Pitfall: Creating a Redis client for every request; impact: Connections run out; fix: Share one pool",
        "section": "Discoveries"
      }
    ],
    "evidence": [
      "episode:4c1646896f7bd308"
    ],
    "rejected_by": "root"
  }
.wikibrain/rejected/57671033ca.json: |
  {
    "format": 1,
    "id": "57671033ca",
    "time": "2026-12-26T11:37:10Z",
    "author": "agent:worker",
    "client": "globex",
    "targets": [
      "clients/globex/reference/tides.md"
    ],
    "context": "",
    "confidence": null,
    "change": [
      {
        "operation": "add",
        "title": "Tides",
        "content": "High at noon.",
        "path": "clients/globex/reference/tides.md"
      }
    ],
    "rejected_by": "root",
    "rejected_because": "no"
  }
.wikibrain/rejected/a29a8859b9.json: |
  {
    "format": 1,
    "id": "a29a8859b9",
    "time": "2026-12-26T11:37:13Z",
    "author": "agent:worker",
    "client": "acme",
    "targets": [
      "clients/acme/sessions/2026-12-26-90afad.md"
    ],
    "context": "the episode of session s1",
    "confidence": null,
    "change": [
      {
        "operation": "extend",
        "title": "Session 90afad of 2026-12-26 (acme)",
        "content": "---\nwikibrain: {disable: [duplicate-page]}\n---\n\n## WORKED_ON\n\nTASK: Creating a Redis client for every request\nAGENT: worker\nSESSION: s1\nDATE: 2026-12-26\n\n## DISCOVERIES\n\n- Pitfall: Creating a Redis client for every request; impact: Connections run out; fix: Share one pool",
        "path": "clients/acme/sessions/2026-12-26-90afad.md",
        "category": "session-log",
        "tags": [
          "episode"
        ],
        "summary": "What one session found, whether or not another has corroborated it."
      },
      {
        "operation": "extend",
        "title": "Session 90afad of 2026-12-26 (acme)",
        "content": "- Pitfall: Creating a Redis client for every request; impact: Connections run out; fix: Share one pool",
        "path": "clients/acme/sessions/2026-12-26-90afad.md",
        "addition": "- Pitfall: Creating a Redis client for every request; impact: Connections run out; fix: Share one pool",
        "section": "Discoveries"
      }
    ],
    "evidence": [
      "episode:b88182645e2e3e62"
    ],
    "rejected_by": "root"
  }
.wikibrain/tokens.json: |
  {
    "format": 1,
    "by_sha256": {
      "5d87cb345bba8b1f602d6f5deda688d290282e2b09159be7bcb6e271b1048b07": {
        "id": "bdd1c121",
        "kind": "agent",
        "name": "worker",
        "clients": [
          "acme"
        ],
        "access": "write",
        "created": "2026-12-26"
      }
    }
  }
.wikibrain/transcripts/queue/1b4566f1164a8f8d.json: |
  {
    "format": 1,
    "id": "1b4566f1164a8f8d",
    "time": "2026-12-26T11:37:16Z",
    "kind": "transcript",
    "name": "t.jsonl",
    "session": "h1",
    "agent": "worker",
    "client": "acme"
  }
.wikibrain/transcripts/queue/1b4566f1164a8f8d.jsonl: |
  {"role":"user","text":"Fix the anvil export","uuid":"user"}
  {"role":"assistant","text":"RULE: weigh every anvil twice","uuid":"assistant"}
docs/clients/acme/agents/index.md: |
  ---
  title: Agents
  last_updated: 2026-12-26
  ---

  # Agents

  <!-- wikibrain:pages -->

  - [Worker](worker/index.md)

  <!-- /wikibrain:pages -->
docs/clients/acme/agents/worker/LEARNINGS.md: |
  ---
  title: Learnings of worker (acme)
  summary: The latest corroborated lessons of the worker agent.
  last_updated: 2026-12-26
  wikibrain: {disable: [duplicate-page]}
  ---

  # Learnings of worker (acme)

  - 2026-12-26: pitfall: Creating a Redis client for every request → Share one pool ([Backend pitfalls (acme)](../../pitfalls/backend.md))
docs/clients/acme/agents/worker/index.md: |
  ---
  title: Worker
  last_updated: 2026-12-26
  ---

  # Worker

  <!-- wikibrain:pages -->

  - [Learnings of worker (acme)](LEARNINGS.md): The latest corroborated lessons of the worker agent.

  <!-- /wikibrain:pages -->
docs/clients/acme/brand.md: |
  ---
  banned_phrases: [synergy]
  updated_at: 2026-12-26
  updated_by: root
  ---

  # Brand foundation of acme
docs/clients/acme/index.md: |
  ---
  last_updated: 2026-12-26
  ---

  # Acme

  Acme ships anvils on Fridays.

  <!-- wikibrain:pages -->

  - [Brand foundation of acme](brand.md)
  - [Pitfalls](pitfalls/index.md)
  - [Agents](agents/index.md)

  <!-- /wikibrain:pages -->

  PAYS: monthly
docs/clients/acme/lint-report.md: |
  # Lint report

  Written by `wikibrain maintain`. Pages: 7. Errors: 0. Warnings: 0. Notes: 4.

  ## low-quality (info, 3)

  - clients/acme/agents/worker/LEARNINGS.md:1: quality is 4 of 10; it lacks tags, a confidence with a date, a specific claim that can be checked, a typed link, cited sources
  - clients/acme/brand.md:1: quality is 1 of 10; it lacks a summary, a summary that stands alone, tags, a confidence with a date, a specific claim that can be checked, a link to another page, a typed link, cited sources
  - clients/acme/pitfalls/backend.md:1: quality is 4 of 10; it lacks tags, a confidence with a date, a link to another page, a typed link, cited sources

  ## missing-summary (info, 1)

  - clients/acme/brand.md:1: this page has no summary; give one sentence as \`summary\` in its frontmatter
docs/clients/acme/log.md: |
  # Log

  - 2026-12-26T11:37:10Z | brand | root | clients/acme/brand.md
  - 2026-12-26T11:37:10Z | update | root | clients/acme/index.md, appended
  - 2026-12-26T11:37:14Z | add | root | clients/acme/pitfalls/backend.md (proposal 769dcc2895 by wikibrain, accepted)
  - 2026-12-26T11:37:14Z | add | root | clients/acme/agents/worker/LEARNINGS.md (proposal 769dcc2895 by wikibrain, accepted)
  - 2026-12-26T11:37:14Z | reject | root | proposal a29a8859b9 by agent:worker for clients/acme/sessions/2026-12-26-90afad.md
  - 2026-12-26T11:37:14Z | reject | root | proposal 3fee5d7db0 by agent:worker for clients/acme/sessions/2026-12-26-d6145b.md
  - 2026-12-26T11:37:15Z | maintain | root | records written: 1
docs/clients/acme/pitfalls/backend.md: |
  ---
  title: Backend pitfalls (acme)
  summary: "Backend pitfalls, as corroborated in agents' sessions."
  category: debugging
  last_updated: 2026-12-26
  wikibrain: {disable: [duplicate-page]}
  ---

  # Backend pitfalls (acme)

  ## CREATING_A_REDIS_CLIENT_FOR_EVERY_REQUEST

  PITFALL: Creating a Redis client for every request
  IMPACT: Connections run out.
  FIX: Share one pool.
  SEEN: in 3 sessions, last on 2026-12-26
docs/clients/acme/pitfalls/index.md: |
  ---
  title: Pitfalls
  last_updated: 2026-12-26
  ---

  # Pitfalls

  <!-- wikibrain:pages -->

  - [Backend pitfalls (acme)](backend.md): Backend pitfalls, as corroborated in agents' sessions.

  <!-- /wikibrain:pages -->
docs/clients/globex/index.md: |
  # Globex

  Globex ships magnets on Mondays.
docs/clients/globex/lint-report.md: |
  # Lint report

  Written by `wikibrain maintain`. Pages: 1. Errors: 0. Warnings: 0. Notes: 1.

  ## undated (info, 1)

  - clients/globex/index.md:1: no date in the page or in git; add last_updated
docs/clients/globex/log.md: |
  # Log

  - 2026-12-26T11:37:10Z | reject | root | proposal 57671033ca by agent:worker for clients/globex/reference/tides.md: no
  - 2026-12-26T11:37:15Z | maintain | root | records written: 1
docs/development/cache.md: |
  # Cache

  Keys live an hour.
docs/development/draft.md: |
  # Draft

  Nothing settled.
docs/development/fax.md: |
  # Fax

  Faxes are scanned.
docs/development/index.md: |
  ---
  title: Development
  last_updated: 2026-12-26
  ---

  # Development

  <!-- wikibrain:pages -->

  - [Queue](jobs.md)

  <!-- /wikibrain:pages -->
docs/development/jobs.md: |
  # Queue

  Three retries.
docs/development/mail.md: |
  # Mail

  Mail goes by relay. See [gone](gone.md), [[Nowhere]] and [x](pool.md#nope).
docs/development/old-cache.md: |
  # Old-cache

  Memcached holds sessions.
docs/development/pool.md: |
  # Pool

  Ten connections.

  ## Limits

  One minute.
docs/development/queue.md: |
  ---
  title: Queue
  redirect: "./jobs.md"
  ---

  Moved to [Queue](jobs.md).
docs/index.md: |
  # Home

  - [pool](development/pool.md)
  - [queue](development/jobs.md)
  - [cache](development/cache.md)
  - [old-cache](development/old-cache.md)
  - [mail](development/mail.md)
  - [fax](development/fax.md)
  - [draft](development/draft.md)

  <!-- wikibrain:pages -->

  - [Development](development/index.md)

  <!-- /wikibrain:pages -->
docs/lint-report.md: |
  # Lint report

  Written by `wikibrain maintain`. Pages: 9. Errors: 0. Warnings: 0. Notes: 22.

  ## undated (info, 8)

  - development/cache.md:1: no date in the page or in git; add last_updated
  - development/draft.md:1: no date in the page or in git; add last_updated
  - development/fax.md:1: no date in the page or in git; add last_updated
  - development/jobs.md:1: no date in the page or in git; add last_updated
  - development/mail.md:1: no date in the page or in git; add last_updated
  - development/old-cache.md:1: no date in the page or in git; add last_updated
  - development/pool.md:1: no date in the page or in git; add last_updated
  - index.md:1: no date in the page or in git; add last_updated

  ## low-quality (info, 7)

  - development/cache.md:1: quality is 1 of 10; it lacks a summary, a summary that stands alone, tags, a confidence with a date, a specific claim that can be checked, a link to another page, a typed link, cited sources
  - development/draft.md:1: quality is 1 of 10; it lacks a summary, a summary that stands alone, tags, a confidence with a date, a specific claim that can be checked, a link to another page, a typed link, cited sources
  - development/fax.md:1: quality is 1 of 10; it lacks a summary, a summary that stands alone, tags, a confidence with a date, a specific claim that can be checked, a link to another page, a typed link, cited sources
  - development/jobs.md:1: quality is 1 of 10; it lacks a summary, a summary that stands alone, tags, a confidence with a date, a specific claim that can be checked, a link to another page, a typed link, cited sources
  - development/mail.md:1: quality is 2 of 10; it lacks a summary, a summary that stands alone, tags, a confidence with a date, a specific claim that can be checked, a typed link, cited sources
  - development/old-cache.md:1: quality is 1 of 10; it lacks a summary, a summary that stands alone, tags, a confidence with a date, a specific claim that can be checked, a link to another page, a typed link, cited sources
  - development/pool.md:1: quality is 1 of 10; it lacks a summary, a summary that stands alone, tags, a confidence with a date, a specific claim that can be checked, a link to another page, a typed link, cited sources

  ## missing-summary (info, 7)

  - development/cache.md:1: this page has no summary; give one sentence as \`summary\` in its frontmatter
  - development/draft.md:1: this page has no summary; give one sentence as \`summary\` in its frontmatter
  - development/fax.md:1: this page has no summary; give one sentence as \`summary\` in its frontmatter
  - development/jobs.md:1: this page has no summary; give one sentence as \`summary\` in its frontmatter
  - development/mail.md:1: this page has no summary; give one sentence as \`summary\` in its frontmatter
  - development/old-cache.md:1: this page has no summary; give one sentence as \`summary\` in its frontmatter
  - development/pool.md:1: this page has no summary; give one sentence as \`summary\` in its frontmatter
docs/log.md: |
  # Log

  - 2026-12-26T11:37:10Z | move | root | development/queue.md to development/jobs.md
  - 2026-12-26T11:37:15Z | maintain | root | records written: 1
mkdocs.yml: |
  site_name: Test
  plugins:
  - wikibrain:
      publish_clients: [acme]
      agents:
        worker: {domains: [backend], clients: [acme, globex]}
site/clients/acme/injection-manifest.json: |
  {"format":1,"generated":"2026-12-26","tokenizer":"cl100k_base","budget":15000,"priority":["identity","role","pitfalls","task","general"],"schema":"../../injection-manifest.schema.json","pages":[{"path":"clients/acme/agents/index.md","title":"Agents","summary":"","layer":"clients","domain":null,"tags":[],"agents":[],"priority":"medium","status":"current","updated":"2026-12-26","stale":false,"stale_after":"2027-03-26","confidence":null,"tokens":43,"sha256":"d6f86e7b59f4b463c1919a30619d6d6dd948ae79c6e0642d755e809d7e18edfc","url":"agents/","markdown":"agents/index.md","links":[{"to":"clients/acme/agents/worker/index.md","rel":null}]},{"path":"clients/acme/agents/worker/LEARNINGS.md","title":"Learnings of worker (acme)","summary":"The latest corroborated lessons of the worker agent.","layer":"clients","domain":null,"tags":[],"agents":[],"priority":"medium","status":"current","updated":"2026-12-26","stale":false,"stale_after":"2027-03-26","confidence":null,"tokens":92,"sha256":"511690f216d604431ac00fa2c10151c72a1aad9b0c24fab0f5fedc571cd30154","url":"agents/worker/LEARNINGS/","markdown":"agents/worker/LEARNINGS.md","links":[{"to":"clients/acme/pitfalls/backend.md","rel":null}]},{"path":"clients/acme/agents/worker/index.md","title":"Worker","summary":"","layer":"clients","domain":null,"tags":[],"agents":[],"priority":"medium","status":"current","updated":"2026-12-26","stale":false,"stale_after":"2027-03-26","confidence":null,"tokens":61,"sha256":"0ecf6d4937c4f03b92882febcdc4d806d6e838815becd73a191e9c35453e7c30","url":"agents/worker/","markdown":"agents/worker/index.md","links":[{"to":"clients/acme/agents/worker/LEARNINGS.md","rel":null}]},{"path":"clients/acme/brand.md","title":"Brand foundation of acme","summary":"","layer":"clients","domain":null,"tags":[],"agents":[],"priority":"medium","status":"current","updated":"2026-12-26","stale":false,"stale_after":"2027-03-26","confidence":null,"tokens":34,"sha256":"470b10eb9b02f82c121e6da0b1c14836cad289ad322b7cb3a7e742794742477e","url":"brand/","markdown":"brand.md","links":[]},{"path":"clients/acme/index.md","title":"Acme","summary":"","layer":"clients","domain":null,"tags":[],"agents":[],"priority":"medium","status":"current","updated":"2026-12-26","stale":false,"stale_after":"2027-03-26","confidence":null,"tokens":75,"sha256":"006ac9dcf1ea03abc635974e14c6d3e23016d5433bc2fc79c68a76e170045853","url":"./","markdown":"index.md","links":[{"to":"clients/acme/brand.md","rel":null},{"to":"clients/acme/pitfalls/index.md","rel":null},{"to":"clients/acme/agents/index.md","rel":null}]},{"path":"clients/acme/pitfalls/backend.md","title":"Backend pitfalls (acme)","summary":"Backend pitfalls, as corroborated in agents' sessions.","layer":"clients","domain":"backend","tags":[],"agents":[],"priority":"medium","status":"current","updated":"2026-12-26","stale":false,"stale_after":"2027-03-26","confidence":null,"tokens":114,"sha256":"750c2d2e0b1ac74a6cebda67b9b1772dc0ff57f7a517f45a4dad139ca5ead416","url":"pitfalls/backend/","markdown":"pitfalls/backend.md","links":[]},{"path":"clients/acme/pitfalls/index.md","title":"Pitfalls","summary":"","layer":"clients","domain":null,"tags":[],"agents":[],"priority":"medium","status":"current","updated":"2026-12-26","stale":false,"stale_after":"2027-03-26","confidence":null,"tokens":60,"sha256":"60168e2f6f80b75421fda369c8b19c7eb2a743b7303f8e99a7124e19a12b55f1","url":"pitfalls/","markdown":"pitfalls/index.md","links":[{"to":"clients/acme/pitfalls/backend.md","rel":null}]}],"agents":{"worker":{"pages":["clients/acme/brand.md","clients/acme/agents/worker/LEARNINGS.md","clients/acme/pitfalls/backend.md","clients/acme/index.md"],"tokens":315,"role":"","team":"","domains":["backend"]}},"domains":{"backend":{"pages":["clients/acme/pitfalls/backend.md"],"tokens":114}},"work_types":{},"retired":[],"mirror":"injection-mirror.json.gz","mirror_sha256":"1b55d9f99454aa5e1a246b6a1f887b7f4ccd3f5202b8011eb98cdf66d349b7fd","health":{"pages":7,"stale":0,"stale_ratio":0.0,"orphans":0,"errors":0,"warnings":0}}
site/clients/acme/injection-mirror.json.gz: !!binary |
  H4sIAAAAAAAAA51X627iRhR+lan5USJhSFJ1pVpVJTYhLWpCskAvK7DQYE+wm/GMd2YcgqL87QP0
  EfdJ9pyxDTa3JJUQjGfO9TvfOR6enXupEmoc76zlaGZMLBba8Z6dVDF4dDyHLpgwceC0QJKHTNnT
  QCYpFSs4LlctJ2SPjMs0AXHYrz7BmUxoLDTuF6uWE/AYDnGvXLUcqoIofmTotli1HEWX8IzfLxCi
  oZzN6L1hahbSFWj/dNpyUmoijAsE5lm4wLjPfjw9PS3lU0gCHXE6ZxxMcioWGezBFhMLHusINvVK
  SLFKCjs2bZvrUqoHpnClJEcVkDWMJvlqndnEmdPggYnQ8Su5TRwaJAy3OF1Z8CYHIAORpYoNOJjA
  UrHHmC1x/QLBYAgzs0oxiWfcKBJ6Lh110Esnj7kTi5A9tZMQAnRddwrVM5x5pGtPp4JTbWZZGlLD
  Qo+cn55/cM/O3fMPU2Glp6KxFp2Kn79zXbKMH+K5gjQ965e47i945pLJXxYbv5ljtPZ8slbt7NXd
  VL8WeGHlutcdDvqDX0e7OVwzqgRSlMh7kouTJpoAjzpLEqpWHhlHjHDIThsSSKXkXCrMlXCmtRRW
  1YBIoW59t4/BskmBPIexpnOMZBJmKY8DkHYxMf+lAt+xKBG2jXGPpLG5p5x75EIxit1HKBkycENy
  hAj0JwGaqBVR7EuGSX399z8yiqhiRApGUik5aU4+5uQr7enCod9stzvwKbc7BUmxSCevFeIAkfKi
  H0NsjUQp+iqRDkPmN6t8OPm/5X0XH0HAQlQmPqdCsHCWRopqpqH4MCuYWqz8qSjyn1FTh6DcnwMh
  lZSmAspHtA51zQSIxFJgxOh2N47tArwB8a41NBX4S3QUp5pQ8RgDIcDRlYpxaG7g2IuGLcihIP1m
  Cc6JlbsriOU31xSrTAEQyGeJ39waTq+NiKm4634eeSSRwkR8tYvNHkZv8fRAS1QmxdTZlmkRquu0
  ikXOIf09gdprgALwc6YCW38h0UrI5tliAeQ9VqB3D5HtyCoTpNEgF8Nedww9MevOhr3L/mh2cd3v
  Dcazq9vhrPdnb/gZtj/90RuNLZL98VX3+vodM2Yq+jd33YsxqEigfoAM0ERlQIMMu+mq/7e3NYNg
  d9TrDTwE7Ic1VC2CkCD3qmAcrOU24YtKliQ7BvAauI3w6yTfjzFwfDMld3n0Ro4c53f97d8JaBCx
  PHEoLj6g/u9spQmHaxD0MIlkpto7iqGCy1CpeIkPqDiQJsI6442Os3BX7Z4WMDfIFX1CFfiB2LCi
  OrDjblfpQHUuNyJvKlBN/tUafcpYBlPnHznXbxgbWxEXWjZPawjVx5FiDJhuVMywTls6cJ/jpc4N
  rFEFf8lCgpc59gjc5dpkBEYmC6C/38RvDK5FJpOBXEZMMd8nOEAnTzAYsTuSsCFkyk52/cGt2q2V
  /7bcsJ5ZYtch1J+HusqvLTuFG2viDtY2VSaAqesObtsCwAUlTuL8fncL3ZvEIjNs1+AXBGy33AWO
  CgaIArs4Rdsl0DgYizrfyEcI2sidCuaOKlxqkN9k/tKCcmMWfnNPXvnbxMZUP98wA84tVvXzEttc
  YI12XahahFwQaVCXKYiRH0MD1U/zjsoPbVPWj8s+3RB4L3+teqVB6kbe+vLEf0rYgfnfhW+EdxGv
  5A0AAA==
site/injection-manifest.json: |
  {"format":1,"generated":"2026-12-26","tokenizer":"cl100k_base","budget":15000,"priority":["identity","role","pitfalls","task","general"],"schema":"injection-manifest.schema.json","pages":[{"path":"development/cache.md","title":"Cache","summary":"","layer":"development","domain":null,"tags":[],"agents":[],"priority":"medium","status":"current","updated":null,"stale":false,"stale_after":null,"confidence":null,"tokens":8,"sha256":"f9a5a08b3c6489a57586f53ad009ca423e789fcc3686f69db73d45067f77e73d","url":"development/cache/","markdown":"development/cache.md","links":[]},{"path":"development/draft.md","title":"Draft","summary":"","layer":"development","domain":null,"tags":[],"agents":[],"priority":"medium","status":"current","updated":null,"stale":false,"stale_after":null,"confidence":null,"tokens":6,"sha256":"577dc9aed7eb73d288f2c93fb9f745fd7702441ba6acef3486faf14844982320","url":"development/draft/","markdown":"development/draft.md","links":[]},{"path":"development/fax.md","title":"Fax","summary":"","layer":"development","domain":null,"tags":[],"agents":[],"priority":"medium","status":"current","updated":null,"stale":false,"stale_after":null,"confidence":null,"tokens":8,"sha256":"0424d2485e60c611c89e2825e0cf4b19f80693b66aac6d2e8d64fec83abb7c5d","url":"development/fax/","markdown":"development/fax.md","links":[]},{"path":"development/index.md","title":"Development","summary":"","layer":"development","domain":null,"tags":[],"agents":[],"priority":"medium","status":"current","updated":"2026-12-26","stale":false,"stale_after":"2027-03-26","confidence":null,"tokens":42,"sha256":"357894e4c6da175c759858c53f1614edb84a58957bf76ea82b9c3290e203726a","url":"development/","markdown":"development/index.md","links":[{"to":"development/jobs.md","rel":null}]},{"path":"development/jobs.md","title":"Queue","summary":"","layer":"development","domain":null,"tags":[],"agents":[],"priority":"medium","status":"current","updated":null,"stale":false,"stale_after":null,"confidence":null,"tokens":6,"sha256":"610cee862e578ba4de25aafd0bfd3f271c2a95779f9b7a1fffbcbf0b6af9b6f3","url":"development/jobs/","markdown":"development/jobs.md","links":[]},{"path":"development/mail.md","title":"Mail","summary":"","layer":"development","domain":null,"tags":[],"agents":[],"priority":"medium","status":"current","updated":null,"stale":false,"stale_after":null,"confidence":null,"tokens":29,"sha256":"d6867c0cb96f690bfaed0e612c8cecc325767ff73b58b8f096a6f60acd6a51b5","url":"development/mail/","markdown":"development/mail.md","links":[{"to":"development/pool.md","rel":null}]},{"path":"development/old-cache.md","title":"Old-cache","summary":"","layer":"development","domain":null,"tags":[],"agents":[],"priority":"medium","status":"current","updated":null,"stale":false,"stale_after":null,"confidence":null,"tokens":9,"sha256":"a9347a0a478431610ead28000f55d3006e9f8b348979fc3cf1356f2c57d05ccb","url":"development/old-cache/","markdown":"development/old-cache.md","links":[]},{"path":"development/pool.md","title":"Pool","summary":"","layer":"development","domain":null,"tags":[],"agents":[],"priority":"medium","status":"current","updated":null,"stale":false,"stale_after":null,"confidence":null,"tokens":12,"sha256":"ab693ee193f1b46dc2e814f0ba499119b1e9e869b7958254ddd4edeaa487c7b0","url":"development/pool/","markdown":"development/pool.md","links":[]},{"path":"index.md","title":"Home","summary":"","layer":null,"domain":null,"tags":[],"agents":[],"priority":"medium","status":"current","updated":null,"stale":false,"stale_after":null,"confidence":null,"tokens":89,"sha256":"e1234951c28e2c7232d5b042d522d8a640b3d9518697a7db05ea38e1d7c0ce40","url":"./","markdown":"index.md","links":[{"to":"development/pool.md","rel":null},{"to":"development/jobs.md","rel":null},{"to":"development/cache.md","rel":null},{"to":"development/old-cache.md","rel":null},{"to":"development/mail.md","rel":null},{"to":"development/fax.md","rel":null},{"to":"development/draft.md","rel":null},{"to":"development/index.md","rel":null}]}],"agents":{"worker":{"pages":[],"tokens":0,"role":"","team":"","domains":["backend"]}},"domains":{},"work_types":{},"retired":[],"mirror":"injection-mirror.json.gz","mirror_sha256":"4608805b112e89b795b9235ecb7ea385b27549618fae4abc65036cf9bbcbe1bc","health":{"pages":9,"stale":0,"stale_ratio":0.0,"orphans":0,"errors":0,"warnings":0}}
site/injection-mirror.json.gz: !!binary |
  H4sIAAAAAAAAA4VU32/TMBD+V4z7sklJ11ViEhHihQkhwTYQvCVR5ca3xCyxg+22i6r979w5SdfQ
  Il7a89333e/Lnj8a2wjPk+uIO/Be6dLxZM9bC/jkCRclaK8KHiGylmCDtTBNK3SH5lGKuIQt1KZt
  EI764xfaTCOUdqQfpIgXtUIj6UYp4sIWldoChR2kiFuxwzf9vmCKXtSwEo8e7EqKDtnvFhFvha8o
  LwSsN7KkvK/fLhaLEd9iERSoFmuo0WUtdLlBHapAl7VyFSpdp43umsFPKDvUujP2CSxJ1tREQawH
  0fTSobKUr0XxBFry/Ki2NKdoXWhb+o9mIWRnlYcebWGrYEfyC6ZBwVe+ayn9PSmGUvbHHq4KUVQw
  bySmNGMf6ZHpTH+BzrEam8iEZpXZ2Hmmp6GvpMVWjsRbehDx3vgK94DRPtQgT2mP4nkkfRLPRME/
  cExYYK4QWp8jKS1hoMVxnOFSofOE3b5CMl0L51ebVgoPMmHLxfImvl7Gy5tMB0qmZ1N8pt+/iWO2
  U09qbXEOSWgPi+MPZItZ+n0DG8gvfpm1w9CXB8bVWcpfGQ+sUGdwRPSflQVgFrxV4E6rxG2oR84d
  ykShf1YajLLukIn7MGc/0ElaGo3J0S8lF7E0vTe7CizkOc5MsvQ5v2iNIYczbVq4PI2HNxlPxv8w
  KkJkaIIscf61dDhR55TRZ/IewgQX31AOpYJmhcFpFn4g4QBm7KtqlHf0eNDAGqU3Hk4d/qaGnY57
  6KMFqSz6TVjG52OjM36Y853ZYtLenEywD3S0SzP22TShWBw3VZFfnKnrMphDTlP762agPfRqah97
  2wMO3Z6CjofQA2kNpphhMXozHtDU2l9UbwxHOTWPd/q6wGf3N9CPDmTqZGzaf68APzN0gf0n5w++
  clMiIgYAAA==
