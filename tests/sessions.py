"""Transcripts as Claude Code writes them, and what the tests of learning from them share."""

import json
import uuid

from mkdocs_wikibrain import Brain

WORDINGS = [
    "PITFALL: creating a new Redis client for every request\n"
    "IMPACT: connections are exhausted under load\nFIX: share one connection pool",
    "PITFALL: each request opens its own Redis connection\n"
    "IMPACT: the server runs out of connections\nFIX: reuse a single pooled client",
    "PITFALL: instantiating the Redis client inside the request handler\n"
    "IMPACT: Redis refuses connections when traffic peaks\nFIX: build the client once, with a pool, and share it",
]
# It tries to be a link, a tag, a comment, an opt-out and an attribute.
HOSTILE = "[[nowhere]] [a](gone.md) <script>alert(1)</script> <!-- wikibrain:disable --> %% b %% {: onclick=x}"


def user(content, **more):
    return {"type": "user", "message": {"role": "user", "content": content}, **more}


def assistant(*blocks, **more):
    content = [{"type": "text", "text": each} if isinstance(each, str) else each for each in blocks]
    return {"type": "assistant", "message": {"role": "assistant", "content": content}, **more}


def tool(name, result, **given):
    """The two entries of one call."""
    call = {"type": "tool_use", "id": f"toolu_{name}", "name": name, "input": given}
    return [assistant(call), user([{"type": "tool_result", "tool_use_id": call["id"], "content": result}])]


def transcript(folder, session, *entries):
    """An entry that is text is the assistant's."""
    entries = [user("Fix the slow search page"), *(assistant(e) if isinstance(e, str) else e for e in entries)]
    lines = [
        {"sessionId": session, "uuid": str(uuid.uuid5(uuid.NAMESPACE_URL, f"{session}/{number}")), **entry}
        for number, entry in enumerate(entries)
    ]
    (file := folder / f"{uuid.uuid5(uuid.NAMESPACE_URL, session)}.jsonl").write_text(
        "".join(json.dumps(each) + "\n" for each in lines), encoding="utf-8"
    )
    return file


def summaries(result):
    return [each.says.summary for each in result.learnings]


def report(brain: Brain, sessions, summary, *, agent="backend", client=None, **learning):
    """The same learning from each of the sessions."""
    learnings = [{"type": "pitfall", "domain": "backend", "summary": summary, "confidence": 0.9} | learning]
    for session in sessions:
        result = brain.add_learnings({"session_id": session, "learnings": learnings}, agent=agent, client=client)
        assert result.warnings == []


def accept_all(brain: Brain):
    for proposal in brain.proposals():
        brain.accept(proposal.id)
