"""Sentences on two pages that are at odds, and the many that only look so."""

import pytest

from mkdocs_wikibrain import Brain
from tests.support import findings, write_wiki

DAY, HALF = "The session TTL is 24 hours.", "The session TTL is 12 hours."
BOILERPLATE = "Runs on the shared cluster. Alerts go to the pager. Logs stay in the archive.\n\n"


def pair(one, other, names=("auth.md", "redis.md")):
    return dict(zip(names, (f"{one}\n", f"{other}\n"), strict=True))


def count(root, pages):
    return len(findings(write_wiki(root, pages, preset="open"), "contradiction"))


@pytest.mark.parametrize(
    "pages",
    [
        pair(DAY, "Session TTL is 12h"),
        pair(
            f"# Auth\n\nWe sign cookies. {DAY} Then users sign in.", "# Redis\n\n- The TTL of a session is twelve hours"
        ),
        pair("The session TTL\nis **24 hours**, because people work in shifts.", HALF.replace(".", ".\r")),
        pair("RULE: session TTL is 24 hours", "## RULES\n\nRULE: session TTL is 12 hours"),
        pair("SESSION_TTL: 24h", "`SESSION_TTL` is 12 hours."),
        pair("## SESSIONS\n\nSESSION_TTL: 24h", "## SESSIONS\n\nSESSION_TTL: 12h"),
        pair("- Session TTL: 1 day", "- Session TTL: 90 minutes"),
        pair("Pull requests need 2 approvals.", "A pull request needs one approval."),
        pair("Uploads are limited to 10 MB.", "Uploads are limited to 1 GB."),
        pair("RULE: always squash commits", "RULE: never squash commits"),
        pair("RULE: run migrations in a transaction", "RULE: don't run migrations in a transaction"),
        pair("Refresh tokens are stored in Redis.", "Refresh tokens are not stored in Redis."),
        pair("The API supports batch requests.", "The API does not support batch requests."),
        pair("Query caching is enabled.", "Query caching is disabled."),
        pair(DAY, HALF, ("development/auth.md", "clients/acme/redis.md")),
    ],
)
def test_found_once(tmp_path, pages):
    assert count(tmp_path, pages) == 1


@pytest.mark.parametrize(
    "pages",
    [
        pair(DAY, "The session TTL is 1 day."),
        pair(DAY, "The admin session TTL is 12 hours."),
        pair(DAY, "The session TTL is not 12 hours."),
        pair(DAY, "The session TTL was 12 hours."),
        pair(DAY, f"## Staging\n\n{HALF}"),
        pair(DAY, f"On staging:\n\n- {HALF}"),
        pair(DAY, f"- Staging\n  - {HALF}"),
        pair(DAY, f"Staging is different. {HALF}"),
        pair(DAY, f"## Example\n\n{HALF}"),
        pair(DAY, f"EXAMPLE: {HALF}\n\nBAD: {HALF}"),
        pair(DAY, f"```\n{HALF}\n```\n\n> {HALF}\n\n<!-- {HALF} -->\n\n| a |\n|---|\n| {HALF} |"),
        pair(DAY, f"<span hidden>x. {HALF} </span>"),
        pair(DAY, f"---\nstatus: deprecated\n---\n{HALF}"),
        pair(DAY, HALF, ("production.md", "staging.md")),
        pair(DAY, HALF, ("v1/auth.md", "v2/sessions.md")),
        pair(DAY, HALF, ("billing/limits.md", "search/limits.md")),
        pair(DAY, HALF, ("clients/acme/auth.md", "clients/globex/redis.md")),
        pair("## DB\n\nPOOL_SIZE: 5", "## DB\n\nPOOL_SIZE: 50", ("production.md", "staging.md")),
        pair(f"# Billing service\n\n{DAY}", f"# Search service\n\n{HALF}"),
        pair(f"## Shop\n\n{DAY}", f"## Forum\n\n{HALF}"),
        pair(f"# Shop\n\n{BOILERPLATE}{DAY}", f"# Forum\n\n{BOILERPLATE}{HALF}"),
        pair("**Layers**\nArray members: 5 items", "**Runtimes**\nArray members: 1 items"),
        pair("The default timeout is 30 seconds.", "The default timeout is 10 seconds."),
        pair("Postgres 14 is supported.", "Postgres 15 is supported."),
        pair("Postgres 14 is supported.", "Postgres 9 is not supported."),
        pair("Billing must call search.", "Search must never call billing."),
        pair("RULE: never squash commits", "RULE: do not squash commits"),
        pair("RULE: never squash commits", "## Don't\n\n- Always squash commits"),
        pair("1. Restart the queue.", "Do not restart the queue."),
        {f"{name}.md": f"The session TTL is {hours} hours.\n" for hours, name in enumerate("abcd", 1)},
    ],
)
def test_not_found(tmp_path, pages):
    assert count(tmp_path, pages) == 0


@pytest.mark.parametrize("path", ["a.md", "z.md"])
def test_review_shows_it_on_either_side_and_within_the_scope(tmp_path, path):
    pages = {"index.md": "# Home\n", "auth.md": DAY, "clients/acme/x.md": "The session TTL is 3 hours."}
    brain = Brain.open(write_wiki(tmp_path, pages, preset="open"))
    proposal = brain.add("Redis", HALF, path=path, agent="api").proposal
    (finding,) = [each for each in brain.proposal(proposal, agent="web").findings if each.rule == "contradiction"]
    assert "24 hours" in finding.message
    assert "12 hours" in finding.message


def test_the_cache_follows_each_edit(tmp_path):
    pages = {f"{number}-note.md": "Nothing is stated.\n" for number in range(25)}
    assert count(tmp_path, pages | pair(DAY, HALF)) == 1
    assert count(tmp_path, {}) == 1
    assert count(tmp_path, pair(DAY, DAY)) == 0
    assert count(tmp_path, {"z.md": HALF}) == 1
