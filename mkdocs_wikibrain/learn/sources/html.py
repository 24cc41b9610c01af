"""Converting HTML to Markdown. Hidden elements are removed first, since afterwards they cannot be told apart."""

import re
from html import escape

from bs4 import BeautifulSoup, UnicodeDammit
from markdownify import ATX, MarkdownConverter

from ...pages.safety.hidden import FALLBACK, is_hidden
from ...pages.safety.styles import hiding_selectors


def convert_html(data: bytes, charset: str | None = None) -> tuple[str, str]:
    """The Markdown and the title."""
    text = UnicodeDammit(data, [charset] if charset else [], user_encodings=["utf-8"], is_html=True).unicode_markup
    page = BeautifulSoup(re.sub(r"\A\s*<\?xml[^>]*>", "", text or ""), "html.parser", multi_valued_attributes=None)
    selectors = hiding_selectors("".join(map(str, page.find_all("style"))))
    title = page.title.get_text() if page.title else ""
    for tag in page.find_all(True):
        # Some pages hide their whole body until a script has run.
        if tag.decomposed or tag.name in ("html", "head", "meta", "body"):
            continue
        attributes = "".join(f' {name}="{escape(str(value))}"' for name, value in tag.attrs.items())
        if tag.name in (*FALLBACK, "script", "style", "title") or is_hidden(tag.name, attributes, selectors):
            tag.decompose()
        elif tag.name == "input" and tag.get("type") == "checkbox":
            tag.replace_with("[x] " if tag.has_attr("checked") else "[ ] ")
        elif tag.name == "img" and str(tag.get("src")).startswith("data:"):
            tag["src"] = str(tag["src"]).partition(",")[0] + "..."
        elif tag.name == "a" and str(tag.get("href")).strip().lower().startswith(("javascript:", "data:")):
            del tag["href"]
    converter = MarkdownConverter(heading_style=ATX)
    return str(converter.convert_soup(page.body or page)).strip(), title
