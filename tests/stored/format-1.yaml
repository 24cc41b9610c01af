# A wiki's files as format 1 wrote them, by path. This file never changes.
.wikibrain/.gitignore: |
  # Proposals, learnings and the baseline are meant to be committed. These are not.
  /tokens.json
  /usage/
  /journal/
  /transcripts/
  /spending/
  *.lock
  .*.wikibrain-partial
.wikibrain/baseline.json: |
  {
    "format": 1,
    "findings": [
      {
        "path": "index.md",
        "rule": "broken-link",
        "about": "\"gone.md\"",
        "count": 1
      }
    ]
  }
.wikibrain/journal/00000001/0: |
  # Pool

  Ten connections.
.wikibrain/journal/00000001/entry.json: |
  {
    "format": 1,
    "time": "2026-12-25T22:07:27Z",
    "operation": "update",
    "actor": "ada",
    "client": null,
    "details": "pool.md",
    "files": [
      {
        "path": "pool.md",
        "before": "f23ae53e1965d0488c188e0099ca81f0782eaf363071696d43875f137ff5c890",
        "after": "ac2c5b4ddf770e53a50375901afd91ad8e498feb964d60605e79fc5df6882571",
        "is_log": false
      },
      {
        "path": "log.md",
        "before": null,
        "after": "0d98f848366e630cb77d630d9223f83838ad8f2e30f46a7c37931096a9034c64",
        "is_log": true
      }
    ],
    "moves": {},
    "purges": [],
    "undoes": null,
    "targets": [
      "pool.md"
    ]
  }
.wikibrain/journal/00000002/0: |
  {
    "format": 1,
    "id": "989ce92829",
    "time": "2026-12-25T22:07:27Z",
    "author": "agent:worker",
    "client": null,
    "targets": [
      "cache.md"
    ],
    "context": "",
    "confidence": null,
    "change": [
      {
        "operation": "add",
        "title": "Cache",
        "content": "Five minutes.",
        "path": "cache.md"
      }
    ]
  }
.wikibrain/journal/00000002/entry.json: |
  {
    "format": 1,
    "time": "2026-12-25T22:07:27Z",
    "operation": "reject",
    "actor": "ada",
    "client": null,
    "details": "proposal 989ce92829 by agent:worker for cache.md: not true",
    "files": [
      {
        "path": ".wikibrain/pending/989ce92829.json",
        "before": "eec5a5da14334a49314ede54ad1ad757e750f3316fee22fc4729ac10b07de4ee",
        "after": null,
        "is_log": false
      },
      {
        "path": ".wikibrain/rejected/989ce92829.json",
        "before": null,
        "after": "9e2b6872b6cc580621c620a81ae7fe3f9e2167fc83b581c48aa2daf368536d8f",
        "is_log": false
      },
      {
        "path": "log.md",
        "before": "0d98f848366e630cb77d630d9223f83838ad8f2e30f46a7c37931096a9034c64",
        "after": "8080bdac8f4c5f547556db44e0fc42940560c3ad874117335a32cc1f52de7a6e",
        "is_log": true
      }
    ],
    "moves": {},
    "purges": [],
    "undoes": null,
    "targets": []
  }
.wikibrain/learnings/b3192dfdc0641b98.json: |
  {
    "format": 1,
    "id": "b3192dfdc0641b98",
    "time": "2026-12-25T22:07:27Z",
    "session": "b",
    "agent": "worker",
    "client": null,
    "says": {
      "kind": "rule",
      "summary": "lock rows in order of id",
      "confidence": 0.9
    }
  }
.wikibrain/learnings/d71483717191fe36.json: |
  {
    "format": 1,
    "id": "d71483717191fe36",
    "time": "2026-12-25T22:07:27Z",
    "session": "a",
    "agent": "worker",
    "client": null,
    "says": {
      "kind": "rule",
      "summary": "lock rows in order of id",
      "confidence": 0.9
    }
  }
.wikibrain/learnings/e3cb57742d484870.json: |
  {
    "format": 1,
    "id": "e3cb57742d484870",
    "time": "2026-12-25T22:07:27Z",
    "session": "c",
    "agent": "worker",
    "client": null,
    "says": {
      "kind": "rule",
      "summary": "lock rows in order of id",
      "confidence": 0.9
    }
  }
.wikibrain/pending/210612e297.json: |
  {
    "format": 1,
    "id": "210612e297",
    "time": "2026-12-25T22:07:27Z",
    "author": "ada",
    "client": null,
    "targets": [
      "sources/tides-f8f6.md"
    ],
    "context": "the source f8f61c8b15",
    "confidence": null,
    "change": [
      {
        "operation": "keep",
        "path": "raw/articles/tides-f8f61c8b15.md",
        "text": "# Tides\n\nThe harbour has two tides on most days of the year.\n"
      },
      {
        "operation": "extend",
        "title": "Tides",
        "content": "---\nwikibrain: {disable: [duplicate-page]}\nexplored: false\n---\n\n## Key points\n\n- The harbour has two tides on most days of the year.\n\n## Counter-arguments\n\nNone recorded yet.\n\n## Data gaps\n\n- The key points are only the opening sentences of the source's first paragraphs.\n\n## Sources\n\n- [Tides](../raw/articles/tides-f8f61c8b15.md)",
        "path": "sources/tides-f8f6.md",
        "category": "reference",
        "tags": [
          "article"
        ],
        "sources": [
          "raw/articles/tides-f8f61c8b15.md"
        ],
        "summary": "The harbour has two tides on most days of the year.",
        "confidence": "medium"
      }
    ],
    "evidence": [
      "source:f8f61c8b15"
    ]
  }
.wikibrain/pending/a8f18814b9.json: |
  {
    "format": 1,
    "id": "a8f18814b9",
    "time": "2026-12-25T22:07:27Z",
    "author": "agent:worker",
    "client": null,
    "targets": [
      "db/pool.md",
      "pool.md"
    ],
    "context": "",
    "confidence": null,
    "change": [
      {
        "operation": "move",
        "page": "pool.md",
        "to": "db/pool.md"
      }
    ]
  }
.wikibrain/pending/d4d75b9e9d.json: |
  {
    "format": 1,
    "id": "d4d75b9e9d",
    "time": "2026-12-25T22:07:27Z",
    "author": "agent:worker",
    "client": null,
    "targets": [
      "queue.md"
    ],
    "context": "",
    "confidence": null,
    "change": [
      {
        "operation": "confirm",
        "page": "queue.md",
        "source": "a load test"
      }
    ]
  }
.wikibrain/pending/fa954d0339.json: |
  {
    "format": 1,
    "id": "fa954d0339",
    "time": "2026-12-25T22:07:27Z",
    "author": "agent:worker",
    "client": null,
    "targets": [
      "queue.md"
    ],
    "context": "seen in production",
    "confidence": 0.8,
    "change": [
      {
        "operation": "update",
        "page": "queue.md",
        "content": "Five retries.",
        "append": true
      }
    ]
  }
.wikibrain/rejected/989ce92829.json: |
  {
    "format": 1,
    "id": "989ce92829",
    "time": "2026-12-25T22:07:27Z",
    "author": "agent:worker",
    "client": null,
    "targets": [
      "cache.md"
    ],
    "context": "",
    "confidence": null,
    "change": [
      {
        "operation": "add",
        "title": "Cache",
        "content": "Five minutes.",
        "path": "cache.md"
      }
    ],
    "rejected_by": "ada",
    "rejected_because": "not true"
  }
.wikibrain/spending/2026-12.jsonl: |
  {"format":1,"id":"017e36eb8364e8a2","time":"2026-12-25T22:07:28Z","operation":"ask","client":null,"model":"small","cost":{"dollars":0.01,"tokens":0}}
.wikibrain/tokens.json: |
  {
    "format": 1,
    "by_sha256": {
      "1508f4963085ae05dc66ecca958c235cf486e3d0a5ed0c0a5584413e4e532d6b": {
        "id": "19aacd26",
        "kind": "agent",
        "name": "worker",
        "clients": [],
        "access": "read",
        "created": "2026-12-25"
      }
    }
  }
.wikibrain/transcripts/queue/fc782a817ff229f1.json: |
  {
    "format": 1,
    "id": "fc782a817ff229f1",
    "time": "2026-12-25T22:07:27Z",
    "kind": "transcript",
    "name": "notes.txt",
    "session": "d"
  }
.wikibrain/transcripts/queue/fc782a817ff229f1.jsonl: |
  {"role":"notes","text":"DECISION: bill in whole cents"}
.wikibrain/upkeep.json: |
  {
    "format": 1,
    "told": {
      "": [
        "0123456789abcdef"
      ]
    },
    "walked": {},
    "turn": 3
  }
.wikibrain/usage/2026-12.jsonl: |
  {"format":1,"time":"2026-12-25T22:07:27Z","event":"read","pages":["pool.md"],"agent":null,"client":null,"note":""}
  {"format":1,"time":"2026-12-25T22:07:27Z","event":"wrong","pages":["pool.md"],"agent":null,"client":null,"note":"It is twenty."}
docs/index.md: |
  # Home

  [Pool](pool.md), [Queue](queue.md), [gone](gone.md)
docs/log.md: |
  # Log

  - 2026-12-25T22:07:27Z | update | ada | pool.md
  - 2026-12-25T22:07:27Z | reject | ada | proposal 989ce92829 by agent:worker for cache.md: not true
docs/pool.md: |
  ---
  last_updated: 2026-12-25
  ---

  # Pool

  Twenty connections.
docs/queue.md: |
  # Queue

  First in, first out.
mkdocs.yml: |
  site_name: Test
  plugins:
  - search
  - wikibrain:
      preset: open
      webhook: ''
site/index.md: |
  # Home

  [Pool](pool.md), [Queue](queue.md), [gone](gone.md)
site/injection-manifest.json: |
  {"format":1,"generated":"2026-12-25","tokenizer":"cl100k_base","budget":15000,"priority":["identity","role","pitfalls","task","general"],"schema":"injection-manifest.schema.json","pages":[{"path":"index.md","title":"Home","summary":"","layer":null,"domain":null,"tags":[],"agents":[],"priority":"medium","status":"current","updated":null,"stale":false,"stale_after":null,"confidence":null,"tokens":21,"sha256":"a363cc198058d6ff7f9ee52d4b9f223ba278386eda1c4d672b506a44943a03de","url":"./","markdown":"index.md","links":[{"to":"pool.md","rel":null},{"to":"queue.md","rel":null}]},{"path":"pool.md","title":"Pool","summary":"","layer":null,"domain":null,"tags":[],"agents":[],"priority":"medium","status":"current","updated":"2026-12-25","stale":false,"stale_after":"2027-03-25","confidence":null,"tokens":19,"sha256":"ac2c5b4ddf770e53a50375901afd91ad8e498feb964d60605e79fc5df6882571","url":"pool/","markdown":"pool.md","links":[]},{"path":"queue.md","title":"Queue","summary":"","layer":null,"domain":null,"tags":[],"agents":[],"priority":"medium","status":"current","updated":null,"stale":false,"stale_after":null,"confidence":null,"tokens":9,"sha256":"a9cb8fb13626350c21c777402876d57079a68c558e539e5e3bf838b99459c882","url":"queue/","markdown":"queue.md","links":[]}],"agents":{},"domains":{},"work_types":{},"retired":[],"mirror":"injection-mirror.json.gz","mirror_sha256":"427c027c02cbed64aea141a167673944fe51d692b5956cbf7fb095ffca307cbb","health":{"pages":3,"stale":0,"stale_ratio":0.0,"orphans":0,"errors":0,"warnings":0}}
site/injection-mirror.json.gz: !!binary |
  H4sIAAAAAAAAA01Q0WrDMAz8leC+dOCUNNDB8gFjjxvsrSnBjdXUzJE9x2kXQv99kpfAXpTTnXQ6
  ZxYXF3oVRbWXYoAYDXaDqGbhA1ArKuE8oJA0ZjWEJLWu9won0lYkhYYbWOd7QN7535HmemVwYH5B
  UrTWkMjciqRQob2aGxC3IimCulPP9UH5orLQqEuE0Gg10fZLIYVX8cq5aOA86o5D7w9FUazzXnXA
  h6w6gyVLq7AbiSMKsLNmuBI5TOhw6hcfUlM4xncXvpo4efaYHw++l/xmYVDDz67XZLTJ3lwPNdZ4
  fHfOnraeKklPMjt+jDDCafvNn4XqHBLDlYma/++yQF55ntdo1RCb0WsVQVdZWZTP+b7My0ONSa5x
  k/EhRp93CjtlrUOENhqHwy45rgdTvBSCp19NGGJmUGaXhNwYeZzexbf+3vgLzpz7HhUCAAA=
site/pool.md: |
  ---
  last_updated: 2026-12-25
  ---

  # Pool

  Twenty connections.
site/queue.md: |
  # Queue

  First in, first out.
