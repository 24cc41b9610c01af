"""The site says what the commands say, and shows what is known against a page wherever a reader meets it."""

from tests import support
from tests.built import Html, serve


def test_a_preview_explains_what_is_left_out_and_a_failed_rebuild(make_wiki):
    pages = {
        "index.md": "# Home\n",
        "plan.md": "---\nstatus: draft\n---\n# Plan\n\nShard the walrus table.\n",
        "old.md": "---\nstatus: deprecated\n---\n# Walrus\n",
        "other.md": "---\nstatus: draft\n---\n# Other\n",
        "clients/acme/plan.md": "---\nstatus: draft\n---\n# Walrus\n",
    }
    root = make_wiki(pages, preset="open")
    with serve(root) as (http, _):
        bundle = Html(http.post("wikibrain/inject", data={"task": "shard the walrus table"}).text).text
        assert bundle.startswith("Bundle for no client")
        assert "plan.mda draft" in bundle and "old.mddeprecated" in bundle
        assert "other.md" not in bundle and "acme" not in bundle

        settings = (root / "mkdocs.yml").read_text()
        for typo, told in ((settings.replace("preset", "presett"), "presett"), (settings + "nav: [", "parsing")):
            (root / "mkdocs.yml").write_text(typo)
            support.eventually(lambda told=told: told in http.get("plan/").text)
            assert http.get("").status_code == 500
        (root / "mkdocs.yml").write_text(settings)
        support.eventually(lambda: http.get("plan/").is_success)
