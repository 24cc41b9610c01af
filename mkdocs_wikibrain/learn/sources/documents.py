"""A file or a URL as Markdown."""

import io
import re
import tempfile
import zipfile
from pathlib import Path
from typing import IO, NamedTuple
from urllib.parse import urlsplit

from ...errors import WikibrainError, needs_extra
from ...pages.text import UnreadableError, decode, one_line
from ..transcripts.files import MAX_BYTES, check_size

_PLAIN_SUFFIXES = ("", ".md", ".markdown", ".txt", ".text", ".rst", ".log")
_PLAIN_TYPES = ("text/plain", "text/markdown", "text/x-markdown")
_UNKNOWN_TYPES = ("", "application/octet-stream")
_TIMEOUT_SECONDS = 60
# A page or a part of one, whatever its name. A declaration or a comment may come first.
_HTML = re.compile(
    rb"(?><\?xml[^>]*>\s*|<!--(?:(?!-->).)*-->\s*)*+"
    rb"<(?:!doctype html|html|head|body|meta|title|main|article|section|div|h[1-6]|p|table|ul|ol)[\s>]",
    re.S,
)


class Source(NamedTuple):
    text: str
    # Where it came from: a file name or a URL. Never a full path, which would reveal local details.
    origin: str = ""
    title: str = ""


def from_file(file: Path) -> Source:
    check_size(file)
    with file.open("rb") as stream:
        if file.suffix.lower() in _PLAIN_SUFFIXES:
            return Source(_decode(stream.read(), str(file)), file.name)
        return _convert(stream, str(file), extension=file.suffix.lower())._replace(origin=file.name)


def from_url(url: str) -> Source:
    import httpx

    try:
        parts = urlsplit(url)
        # The query and the user may hold credentials.
        origin = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
        with tempfile.TemporaryFile() as body:
            with httpx.stream("GET", url, follow_redirects=True, timeout=_TIMEOUT_SECONDS) as response:
                if not response.is_success:
                    raise WikibrainError(f"{origin} answered {response.status_code}")
                declared = response.headers.get("content-length", "")
                for chunk in response.iter_bytes():
                    body.write(chunk)
                    if max(body.tell(), int(declared) if declared.isdigit() else 0) > MAX_BYTES:
                        raise WikibrainError(f"{origin} is past the limit of 200 MB")
            body.seek(0)
            kind = response.headers.get("content-type", "").partition(";")[0].strip().lower()
            suffix, charset = Path(parts.path).suffix.lower(), response.charset_encoding
            if kind in _PLAIN_TYPES or (kind in _UNKNOWN_TYPES and suffix and suffix in _PLAIN_SUFFIXES):
                return Source(_decode(body.read().decode(charset).encode() if charset else body.read(), origin), origin)
            return _convert(body, origin, mimetype=kind or None, charset=charset, extension=suffix or None)
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, LookupError) as error:
        cause = one_line(str(error), 200) or type(error).__name__
        raise WikibrainError(f"the URL cannot be read: {cause}") from None


def _decode(data: bytes, name: str) -> str:
    try:
        return decode(data)
    except UnreadableError as error:
        raise WikibrainError(f"{name}:{error.line}: {error}") from None


def _convert(
    stream: IO[bytes], name: str, extension: str | None, mimetype: str | None = None, charset: str | None = None
) -> Source:
    start = stream.read(4096).lstrip(b"\xef\xbb\xbf \t\r\n").lower()
    stream.seek(0)
    hint = f"{extension} {mimetype}"
    if start.startswith(b"%pdf-") or re.search(r"[./](?:x-)?pdf\b", hint):
        convert = _convert_pdf
    elif re.search(r"\.docx\b|wordprocessingml", hint) or _is_word_file(stream):
        convert = _convert_word
    elif _HTML.match(start) or re.search(r"[./]x?html?\b", hint):
        convert = _convert_html
    else:
        raise WikibrainError(f"{name} is not Markdown, text, HTML, PDF or Word; convert it to one of these")
    stream.seek(0)
    try:
        text, title = convert(stream, charset)
    except WikibrainError:
        raise
    except Exception as error:  # each library has errors of its own, and a damaged file causes any
        raise WikibrainError(f"{name} cannot be read: {one_line(str(error), 200) or type(error).__name__}") from None
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in text.split("\n")))
    return Source(text, name, one_line(title))


def _is_word_file(stream: IO[bytes]) -> bool:
    try:
        return "word/document.xml" in zipfile.ZipFile(stream).namelist()
    except (zipfile.BadZipFile, OSError, ValueError):
        return False


def _convert_html(stream: IO[bytes], charset: str | None) -> tuple[str, str]:
    with needs_extra("ingest"):
        from .html import convert_html

    return convert_html(stream.read(), charset)


def _convert_pdf(stream: IO[bytes], charset: str | None) -> tuple[str, str]:
    with needs_extra("ingest"):
        from .pdf import convert_pdf

    return convert_pdf(io.BytesIO(stream.read())), ""


def _convert_word(stream: IO[bytes], charset: str | None) -> tuple[str, str]:
    with needs_extra("ingest"):
        from .word import convert_word

    return _convert_html(io.BytesIO(convert_word(io.BytesIO(stream.read()))), "utf-8")
