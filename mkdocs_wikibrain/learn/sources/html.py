"""Converting HTML to Markdown. Hidden elements are removed first, since afterwards they cannot be told apart."""

import dataclasses
import io
from html import escape
from typing import Any, BinaryIO

from bs4 import BeautifulSoup
from markitdown import DocumentConverterResult, StreamInfo
from markitdown.converters import HtmlConverter

from ...pages.safety.hidden import FALLBACK, is_hidden
from ...pages.safety.styles import hiding_selectors


class VisibleHtmlConverter(HtmlConverter):
    def convert(self, file_stream: BinaryIO, stream_info: StreamInfo, **options: Any) -> DocumentConverterResult:
        encoding = stream_info.charset or "utf-8"
        page = BeautifulSoup(file_stream, "html.parser", from_encoding=encoding, multi_valued_attributes=None)
        selectors = hiding_selectors("".join(map(str, page.find_all("style"))))
        for tag in page.find_all(True):
            # The converter reads the title, and some pages hide their whole body until a script has run.
            if tag.decomposed or tag.name in ("html", "head", "title", "meta", "body"):
                continue
            attributes = "".join(f' {name}="{escape(str(value))}"' for name, value in tag.attrs.items())
            if tag.name in FALLBACK or is_hidden(tag.name, attributes, selectors):
                tag.decompose()
        return super().convert(io.BytesIO(page.encode()), dataclasses.replace(stream_info, charset="utf-8"), **options)
