"""A file or a URL as Markdown."""

import tempfile
from pathlib import Path
from typing import IO, NamedTuple
from urllib.parse import urlsplit

from ...errors import WikibrainError, needs_extra
from ...pages.text import UnreadableError, decode, one_line
from ..sessions.transcript import MAX_BYTES, check_size

_PLAIN_SUFFIXES = ("", ".md", ".markdown", ".txt", ".text", ".rst", ".log")
_PLAIN_TYPES = ("text/plain", "text/markdown", "text/x-markdown")
_UNKNOWN_TYPES = ("", "application/octet-stream")
_TIMEOUT_SECONDS = 60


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


def _convert(stream: IO[bytes], name: str, **hints: str | None) -> Source:
    with needs_extra("ingest"):
        from markitdown import MarkItDown, MarkItDownException, StreamInfo, UnsupportedFormatException
        from markitdown.converters import DocxConverter, PdfConverter

        from .html import VisibleHtmlConverter

    # Only these: others send audio to a web service, fetch what a page names, or unpack archives.
    reader = MarkItDown(enable_builtins=False)
    for converter in (VisibleHtmlConverter, PdfConverter, DocxConverter):
        reader.register_converter(converter())  # type: ignore[no-untyped-call,unused-ignore]
    try:
        result = reader.convert_stream(stream, stream_info=StreamInfo(**hints))  # type: ignore[arg-type]
    except UnsupportedFormatException:
        raise WikibrainError(f"{name} is not Markdown, text, HTML, PDF or Word; convert it to one of these") from None
    except MarkItDownException as error:
        cause = one_line(str(error).rpartition("with message: ")[2], 200)
        raise WikibrainError(f"{name} cannot be read: {cause}") from None
    return Source(result.markdown, name, one_line(result.title or ""))
