"""Converting a Word file to HTML. mammoth drops equations, so each is first written out as plain text."""

import io
import re
import zipfile
from typing import IO

import mammoth

_DOCUMENT = "word/document.xml"
_EQUATION = re.compile(r"<m:oMath[ >](?>(?!</?m:oMath[ >]).)*+</m:oMath>", re.S)
_TAG = re.compile(r"<(/?[\w:]+)([^<>]*)>")
_SIGNS = {
    "m:num": "(",
    "/m:num": ")/",
    "m:den": "(",
    "m:sup": "^(",
    "m:sub": "_(",
    "m:rad": "√(",
    "m:d": "(",
    **dict.fromkeys(("/m:den", "/m:sup", "/m:sub", "/m:rad", "/m:d"), ")"),
    "/m:deg": " ",
    "/m:fName": " ",
    "/m:mr": "; ",
}


def convert_word(stream: IO[bytes]) -> bytes:
    archive = zipfile.ZipFile(stream)
    xml = archive.read(_DOCUMENT) if _DOCUMENT in archive.namelist() else b""
    if b"<m:oMath" in xml:
        text = re.sub(r"</?m:oMathPara(?: [^<>]*)?>", "", _EQUATION.sub(_write_equation, xml.decode()))
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w") as copy:
            for name in archive.namelist():
                copy.writestr(name, text if name == _DOCUMENT else archive.read(name))
    return str(mammoth.convert_to_html(stream).value).encode()


def _write_equation(equation: re.Match[str]) -> str:
    def write_tag(tag: re.Match[str]) -> str:
        if tag[1] == "m:chr":  # such as the sign of a sum
            return "".join(re.findall(r'val="([^"]*)"', tag[2]))
        return "" if tag[2].endswith("/") else _SIGNS.get(tag[1], "")

    return f'<w:r><w:t xml:space="preserve">{_TAG.sub(write_tag, equation[0])}</w:t></w:r>'
