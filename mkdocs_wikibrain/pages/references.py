"""What a page's code spans, fields and `describes:` list may name in a repository."""

import re
from bisect import bisect
from collections.abc import Iterator

from .meta.frontmatter import Value
from .model import Reference, ReferenceKind
from .structure import Structure
from .text import LineIndex

MAX_REFERENCES = 2_000
_MAX_LENGTH = 300

LITERAL = r"""-?\d[\w.]*(?:\ ?\*\ ?[\w.]+){0,4}|"[^"\n]{0,80}"|'[^'\n]{0,80}'|[A-Za-z][\w.-]{0,40}"""
_ASSIGNMENT = re.compile(rf"(?:(?:export|const|let|var) )*(?:\w+\.)*([A-Za-z_]\w+)(?: *= *|: +)({LITERAL})[;,]?")
_LITERAL = re.compile(LITERAL)
_IN_CONSTANT = re.compile(r"_(?<=[A-Z0-9]_)")
_ASSIGNMENT_IN_PROSE = re.compile(r"\b([A-Z][A-Z0-9]*+_\w++) ?= ?(-?\d+(?:\.\d+)?)(?![,.]*+\w| ?\*)")
# "`MAX_AGE` is 10", "`MAX_AGE` (default: 10)", or the next cell of a table.
_VALUE_AFTER_SPAN = re.compile(
    r"(?: ?[=:] ?| (?:is(?: set to)?|defaults to) | \((?:default:? )?| *\| *)"
    r"`?(-?\d+(?:\.\d+)?)`?(?=[.,;)]?$|[.,;)][ .,]| *\|| (?:seconds|minutes|hours|days|ms|by default)\b)"
)
_FIELD = re.compile(r"\n[ \t]*+(?:[-*+][ \t]++)?([A-Z][A-Z0-9_]++):[ \t]++(.+)")
# These say where knowledge came from, or when.
_BOOKKEEPING = re.compile(r"SOURCES?|EVIDENCE|SESSION|TAGS|OWNER|STATUS|CONFIDENCE|\w*(?:UPDATED|CONFIRMED)|STALE_\w+")
_PATH = re.compile(
    r"((?:\.{1,2}/)*[\w.@\[(][\w.@+\[\]()/-]*?)(?::\d+(?:[-:]\d+)?|#L\d+(?:-L?\d+)?|(?:::?|#)([\w.:]+)(?:\(\))?)?"
)
_FILE_NAME = re.compile(
    r"(?:.*\.(?:py[ix]?|[cm]?[jt]sx?|go|rs|rb|java|kts?|scala|swift|[ch](?:pp)?|cc|cs|php|exs?|erl|hs|lua|dart|vue|svelte"
    r"|sh|bash|ps1|sql|proto|tf|zig|clj|ml|pl|jl|html|s?css|json[cl5]?|ya?ml|toml|ini|cfg|conf|xml|gradle|properties|lock"
    r"|mdx?|rst|txt|csv|mk|j2|jinja|ipynb|example)|\w*(?:Make|Docker|Just|just|Gem|Rake|Proc|Jenkins)file|\.[a-z][\w.-]+)"
)
_SYMBOL = re.compile(r"[@$*&]?([A-Za-z_]\w*(?:(?:\.|::|#|->)[A-Za-z_]\w*)*)(\(.*\))?")
_COMPOUND = re.compile(r"[^\W_]_+[^\W_]|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}")
_TARGET = re.compile(
    r"(?:^|[;&|$] *|=\S* +)(?:(make|just)(?: +-j\d*| +-s)*"
    r"|(?:npm|pnpm|yarn|bun) +run(?:-script)?|npm(?= +(?:test|start)\b)|pnpm|yarn)"
    r" +(\w[\w:.-]*)(?![\w:./=<{*-])"
)

_LINK_TARGET = re.compile(r"\[\[[^\[\]]*\]\]|\]\([^()]*\)")
_COMMAND = re.compile(r"\bnpm run [\w:-]+|^(?:make|just) [\w-]+$|(?<=\b[Rr]un )(?:make|just) [\w-]+")
_NAME_OR_FOLDER = re.compile(r"[a-z]{2,}[A-Z]\w+|\S+/")
# A word that is code has `file`, or a character that passes this. One class in front makes the search quick.
_SIGN_OF_CODE = re.compile(r"[_/(.A-Z](?:(?<=[_/])|(?<=\()\)|(?<=\.)[a-z]|(?<=[a-z][A-Z]))")

_Named = tuple[ReferenceKind, str, str]


def is_compound(name: str) -> bool:
    """Whether it is spelled as only code is: `max_age`, `maxAge` or `MaxAge`."""
    return bool(_COMPOUND.search(name))


def read_references(text: str, values: dict[str, Value], structure: Structure, lines: LineIndex) -> list[Reference]:
    """Of those past the limit only the first is kept, so that the page can be told where checking ends."""
    found = [
        Reference(kind, written, lines.line_at(start), name, value, described)
        for start, written, named, described in _read_mentions(text, values, structure)
        for kind, name, value in named
    ]
    return sorted(dict.fromkeys(found), key=lambda each: each.line)[: MAX_REFERENCES + 1]


def _read_mentions(
    text: str, values: dict[str, Value], structure: Structure
) -> Iterator[tuple[int, str, list[_Named], bool]]:
    if listed := values.get("describes"):
        for item in listed.data if isinstance(listed.data, list) else [listed]:
            if isinstance(item.data, str):
                yield from _read_described(item.start, item.data)
    blocks = set(structure.code_blocks)
    for start, end in structure.code:
        if end - start <= _MAX_LENGTH and (start, end) not in blocks and not _is_commented(start, structure):
            written = " ".join(text[start:end].strip("`").split())
            named = _read_span(written)
            after = _VALUE_AFTER_SPAN.match(text[end : end + 40].partition("\n")[0].rstrip())
            if after and written.isidentifier() and is_compound(written):
                named.append(("value", written, after[1]))
            yield start, written, named, False
    prose = structure.prose
    for each in _ASSIGNMENT_IN_PROSE.finditer(prose) if "=" in prose and _IN_CONSTANT.search(prose) else ():
        yield each.start(), each[0], [("value", each[1], each[2])], False
    for field in _FIELD.finditer("\n" + prose):
        key, words = field.groups()
        start = field.start(2) - 1
        if key == "DESCRIBES":
            yield from _read_described(start, text[start : start + len(words)].strip())
            continue
        in_code, may_be_literal = _find_code_in_field(words), "_" in key or not words[0].isalpha()
        if (in_code or may_be_literal) and not _BOOKKEEPING.fullmatch(key):
            value = text[start : start + len(words)].strip().strip("`")
            if _LITERAL.fullmatch(value) and ("_" in key or not value[0].isalpha()):
                yield start, f"{key}: {value}", [("value", key, value)], False
            yield from ((start, written, _read_span(written), False) for written in in_code)


def _is_commented(offset: int, structure: Structure) -> bool:
    at = bisect(structure.comments, offset, key=lambda span: span[0])
    return at > 0 and offset < structure.comments[at - 1][1]


def _read_described(start: int, entries: str) -> Iterator[tuple[int, str, list[_Named], bool]]:
    for entry in filter(None, (each.strip(" \t`") for each in entries.split(",") if len(each) <= _MAX_LENGTH)):
        # A list may end as a sentence does.
        entry = re.sub(r"(?<=[\w)])`?[.:]+$", "", entry)
        path = _PATH.fullmatch(entry)
        if "*" in entry:
            yield start, entry, [("path", entry, "")], True
        elif path and path[2] and _is_path(path[1]):
            yield start, entry, [("path", path[1], "")], False
            yield start, entry, [("identifier", re.split(r"\W+", path[2])[-1], path[1])], True
        elif path and _is_path(path[1]):
            yield start, entry, [("path", path[1], "")], True
        elif symbol := _SYMBOL.fullmatch(entry):
            yield start, entry, [("identifier", re.split(r"\W+", symbol[1])[-1], "")], True


def _find_code_in_field(prose: str) -> list[str]:
    """Outside backticks, only what cannot be an ordinary word or a product's name counts."""
    prose = prose[: 4 * _MAX_LENGTH]
    prose = _LINK_TARGET.sub(" ", prose) if "]" in prose else prose
    found = _COMMAND.findall(prose) if "npm run " in prose or "make " in prose or "just " in prose else []
    if "file" in prose or _SIGN_OF_CODE.search(prose):
        for word in prose.split():
            word = word.lstrip("(\"'").rstrip(".,;:!?\"'")
            word = word if word.endswith("()") else word.rstrip(")")
            is_file = _FILE_NAME.fullmatch(word.partition(":")[0]) and not re.fullmatch(r"[A-Z]\w+\.js", word)
            if is_file or "_" in word or word.endswith("()") or _NAME_OR_FOLDER.fullmatch(word):
                found.append(word)
    return found


def _is_path(text: str) -> bool:
    return bool(_FILE_NAME.fullmatch(text)) or ("/" in text and "//" not in text and any(map(str.isalpha, text)))


def _read_span(text: str) -> list[_Named]:
    if each := _ASSIGNMENT.fullmatch(text):
        return [("value", each[1], each[2]), *(_read_symbol(each[1]) if is_compound(each[1]) else [])]
    if (path := _PATH.fullmatch(text)) and _is_path(path[1]):
        return [("path", path[1], ""), *(_read_symbol(path[2]) if path[2] and "#" not in text else [])]
    if _SYMBOL.fullmatch(text):
        return _read_symbol(text)
    named: list[_Named] = [("target", each[2], each[1] or "npm") for each in _TARGET.finditer(text)]
    paths = (_PATH.fullmatch(word) for word in text.split() if "/" in word)
    return named + [("path", each[1], "") for each in paths if each and _FILE_NAME.fullmatch(each[1])]


def _read_symbol(text: str) -> list[_Named]:
    if not (symbol := _SYMBOL.fullmatch(text)):
        return []
    parts = re.split(r"\W+", symbol[1])
    return [
        ("identifier", part, "")
        for part in parts
        if len(part) > 2
        and (is_compound(part) or (part.istitle() and len(part) > 3) or (symbol[2] and part == parts[-1]))
    ]
