"""What the tests of writing share."""

import gzip
import re

from tests import support

SECRET = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
AGENTS = {
    "careful": {"clients": ["acme"]},
    "trusted": {"clients": ["acme"], "write": ["company", "development", "clients"]},
    "judge": {"clients": ["acme"], "review": ["company", "development", "clients"]},
}
POOL = "# Pool\n\nIntro.\n\n## Size\n\nTen.\n\n## Timeout\n\nFive seconds.\n"
PAGES = {
    "index.md": "# Home\n",
    "company/index.md": "# Company\n\n- [Rules](rules.md)\n",
    "company/rules.md": "# Rules\n\nBe kind.\n",
    "company/brand/index.md": "---\nbanned_words: [synergy]\n---\n\n# Brand\n",
    "development/index.md": "# Development\n\n- [Pool](pool.md)\n- [Queue](queue.md)\n",
    "development/pool.md": POOL,
    "development/queue.md": "---\nexplored: false\n---\n\n# Queue\n\nUses the [pool](pool.md#size).\n",
    "clients/acme/index.md": "# Acme\n\n- [Brand](brand.md)\n- [Shop](shop.md)\n",
    "clients/acme/brand.md": "---\nbanned_words: [cheap]\n---\n\n# Acme's brand\n",
    "clients/acme/shop.md": "# Shop\n\nSells pans.\n",
    "clients/globex/index.md": "# Globex\n\n- [Clinic](clinic.md)\n",
    "clients/globex/clinic.md": "# Clinic booking\n\nUses [[development/queue]].\n",
    "raw/paper.md": "A paper.\n",
}


def text(root, path):
    return (root / "docs" / path).read_text(encoding="utf-8")


def files(root):
    """Every byte of the docs folder but the logs, which only grow."""
    found = support.snapshot(root / "docs")
    return {path: data for path, data in found.items() if not re.search(r"(^|/)log\.md$", path)}


def holders(word, *folders):
    found = [each for folder in folders for each in support.snapshot(folder).items()]
    is_packed = re.compile(r"\d\.(gz|delta)$").search
    return [path for path, data in found if word.encode() in (gzip.decompress(data) if is_packed(path) else data)]
