"""Whether an element's attributes, or the page's own style sheet, keep it from being seen."""

import re

from ..text import unescape_html

_ATTRIBUTE = re.compile(r"""([^\s=/"']++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S++)))?""")
# The names that themes and CSS frameworks give to hiding.
_CLASSES = frozenset({".hidden", ".d-none", ".invisible", ".sr-only", ".visually-hidden"})
_CUES = re.compile(r"hidden|style|d-none|invisible|sr-only", re.I)
_ZERO = r"(?:0*\.?0+[a-z%]*)"
_FAR = r"-(?:\d{4,}|999|\d{3}(?=r?em|v[wh]))[a-z%]*"
_HIDING = {
    "display": "none",
    "visibility": "hidden|collapse",
    "content-visibility": "hidden",
    "opacity": rf"{_ZERO}|0?\.0[0-4]\d*",
    "filter": rf"opacity\({_ZERO}\)",
    "font-size": rf"{_ZERO}|(?:1|0?\.\d+)p[xt]|0?\.0\d+r?em",
    "font": rf"{_ZERO}/.*",
    "color": rf"transparent|(?:rgb|hsl)a?\((?:(?:[^,]+,){{3}}|.*/){_ZERO}\)|#\w{{3}}0|#\w{{6}}00",
    "transform": rf".*scale[xy]?\({_ZERO}[,)].*|.*translate[xy]?\({_FAR}.*",
    "scale": _ZERO,
    "clip": r"rect\((?:[01](?:px)?,?){4}\)",
    "clip-path": r"inset\((?:50|100)%\)|circle\(0\w*\)",
    **dict.fromkeys(("left", "right", "top", "text-indent", "margin-left", "margin-top"), _FAR),
}


def hides(attributes: str, selectors: frozenset[str] = frozenset()) -> bool:
    """For the attributes of an HTML tag or of an attribute list. `selectors` are those that the page hides."""
    if not attributes or not (selectors or _CUES.search(attributes)):
        return False
    values: dict[str, str] = {}
    for name, *value in _ATTRIBUTE.findall(attributes):
        values.setdefault(name.lower(), unescape_html("".join(value)).lower())
    names = {*values, f"#{values.get('id')}", *(f".{each}" for each in values.get("class", "").split())}
    # As in `d-none d-md-block`, a class may hide an element only on some screens.
    is_responsive = any(re.match(r"\.(?:d-\w\w-|\w\w:)", name) for name in names)
    return (
        "hidden" in values
        or values.get("type") == "hidden"
        or not names.isdisjoint(selectors if is_responsive else selectors | _CLASSES)
        or _style_hides(values.get("style", ""))
    )


def hiding_selectors(markup: str) -> frozenset[str]:
    """The plain `.class` and `#id` selectors that a <style> element hides on every screen."""
    selectors: set[str] = set()
    for sheet in re.findall(r"(?i)<style\b[^<>]*>([^<]*)", markup) if "</style" in markup.lower() else ():
        always = re.sub(r"@[^{}@;]*+\{(?>[^{}]*+\{[^{}]*+\})*+[^{}]*+\}", "", sheet.lower())
        for names, _, style in (rule.partition("{") for rule in always.split("}")):
            if _style_hides(style):
                selectors.update(name for name in map(str.strip, names.split(",")) if re.fullmatch(r"[.#][\w-]+", name))
    return frozenset(selectors)


def _style_hides(style: str) -> bool:
    style = re.sub(r"/\*[^*]*+\*/|\s|!\s*important", "", style)
    style = re.sub(r"\\([0-9a-f]{1,6})|\\", lambda found: chr(int(found[1], 16) % 128) if found[1] else "", style)
    values = {name: value[:100] for name, _, value in (each.partition(":") for each in style.split(";"))}
    if any(re.fullmatch(_HIDING[name], value) for name, value in values.items() if name in _HIDING):
        return True
    if (colour := values.get("color")) and colour in (values.get("background"), values.get("background-color")):
        return True
    # A box of no height that has padding is the usual frame of a video.
    is_clipped = values.get("overflow") in ("hidden", "clip") and not any("padding" in name for name in values)
    sizes = (values.get(name, "") for name in ("height", "width", "max-height", "max-width"))
    return is_clipped and any(re.fullmatch(f"{_ZERO}|1px", size) for size in sizes)
