"""The HTML that plays an embedded sound or film, or shows a PDF."""

import re
from html import escape
from urllib.parse import quote, unquote

_AUDIO = frozenset({"3gp", "flac", "m4a", "mp3", "oga", "ogg", "opus", "wav"})
_VIDEO = frozenset({"m4v", "mkv", "mov", "mp4", "ogv", "webm"})
_SIZE = re.compile(r"(?:^|\\?\|) *(\d{1,4})(?:x(\d{1,4}))?$")
_PDF_HEIGHT = "600"


def player(url: str, fragment: str, label: str) -> str:
    """Empty for any other file. A fragment holds options, such as `page=3`, `height=400` or `t=10`."""
    suffix, size = url.rpartition(".")[2].lower(), _SIZE.search(label)
    name = escape((label[: size.start()] if size else label) or unquote(url.rpartition("/")[2])).replace("|", "&#124;")
    options = [each for each in re.split(r"[&#]", fragment) if each]
    height = next((each[7:] for each in options if re.fullmatch(r"height=\d{1,4}", each)), size and size[2])
    passed = quote("&".join(each for each in options if not each.startswith("height=")), safe="=&,:")
    address = escape(f"{url}#{passed}" if passed else url)
    source = f'class="wikibrain-media" src="{address}" title="{name}"'
    if suffix == "pdf":
        width = size[1] if size else "100%"
        html = f'<iframe {source} width="{width}" height="{height or _PDF_HEIGHT}" loading="lazy"></iframe>'
    elif suffix in _AUDIO | _VIDEO:
        tag = "audio" if suffix in _AUDIO else "video"
        sizes = (f' width="{size[1]}"' if size else "") + (f' height="{height}"' if height else "")
        html = f'<{tag} {source}{sizes} controls preload="metadata"></{tag}>'
    else:
        return ""
    # Python-Markdown would end a paragraph, a list or a table at a bare <video> that starts a line.
    return f"<span>{html}</span>"
