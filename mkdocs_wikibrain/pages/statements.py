"""Short English sentences that give a number, or affirm or deny something, in a form in which two can be compared.

Parsing only fingerprints each sentence by its words, less numbers and negations. The few pages whose fingerprints
meet are then read closely, by `read_statements`.
"""

import re
from array import array
from bisect import bisect_right
from collections.abc import Collection, Iterator
from itertools import filterfalse
from zlib import crc32

from msgspec import Struct

from .fields import FORMAT_KEYS
from .model import Heading
from .structure import Structure, mask
from .text import LineIndex

_MAX_LENGTH = 120
_UNITS = {
    **dict.fromkeys(("ms", "millisecond"), ("s", 0.001)),
    **dict.fromkeys(("s", "sec", "second"), ("s", 1.0)),
    **dict.fromkeys(("m", "min", "minute"), ("s", 60.0)),
    **dict.fromkeys(("h", "hr", "hour"), ("s", 3600.0)),
    **dict.fromkeys(("d", "day"), ("s", 86400.0)),
    **dict.fromkeys(("w", "week"), ("s", 7 * 86400.0)),
    "month": ("s", 30 * 86400.0),
    "year": ("s", 365 * 86400.0),
    **{f"{size}{unit}": ("b", 1024.0**power) for power, size in enumerate("kmgt", 1) for unit in ("b", "ib")},
    "byte": ("b", 1.0),
    **dict.fromkeys(("%", "percent"), ("%", 1.0)),
    "k": ("", 1000.0),
}
_NUMERALS = {
    word: str(number)
    for number, word in enumerate("zero one two three four five six seven eight nine ten eleven twelve".split())  # noqa: SIM905
}
_DENIALS = "not never no cannot disabled forbidden prohibited false"
# What is left of "can't" and "won't" is here too.
_FILLERS = (
    "a an the our we you is are be do does must should shall can ca will wo may always ever any of set to "
    "currently now please rule fact note decision principle recommendation enabled allowed permitted true"
)

# A digit becomes a vertical tab: it parts words as a space does, and still shows that there was a number.
_DIGIT = 11
_LETTERS = bytes(
    _DIGIT if 48 <= byte <= 57 else byte if byte > 127 or byte == 10 or chr(byte).isalpha() else 32
    for byte in range(256)
).lower()
_WRAPPED = re.compile(r"\n *(?=[a-z0-9]++(?![.):]\s)|[A-Z]{2,}+ [a-z])")
_BREAKS = (". ", "; ", " because ", ", so ", ", which ", " — ")


def _stem_lines(data: bytes) -> bytes:
    plain = data.replace(b"n't", b" not").replace("n’t".encode(), b" not").translate(_LETTERS)
    return plain.replace(b"\n", b" \n").replace(b"s ", b" ")


def stem_words(text: str) -> list[bytes]:
    return _stem_lines(f"{text} ".encode(errors="replace")).split()


# A sentence with one of these depends on what stands around it, or tells of the past.
_POINTERS = frozenset(stem_words("this these those it they their them here following above below then also was were"))
_NEGATIONS = frozenset(stem_words(_DENIALS))
_MARKS = _NEGATIONS.union(stem_words(" ".join(_NUMERALS)))
_IGNORED = _MARKS.union(stem_words(" ".join([_FILLERS, *_UNITS])))


def content_words(text: str) -> list[bytes]:
    return list(filterfalse(_IGNORED.__contains__, stem_words(text)))


def _split_sentences(text: str) -> str:
    """The text, at the same length, with one sentence on each line."""
    text = _WRAPPED.sub(lambda found: " " * len(found[0]), text)
    for mark in _BREAKS:
        text = text.replace(mark, mark[0] + "\n".rjust(len(mark) - 1))
    return text


def fingerprint_statements(text: str, structure: Structure) -> bytes:
    """Unsigned ints: how many sentences have a number or a negation, each sentence's key, and each one's hash.

    The sentences with a number or a negation come first. A key does not depend on the order of the words.
    """
    parts = [text[each.start : each.end] for each in structure.blocks if each.kind in ("Paragraph", "List")]
    lines = _split_sentences("\n\n".join(parts)).encode(errors="replace").split(b"\n")
    sentences = [each for each in dict.fromkeys(lines) if 8 < len(each) <= _MAX_LENGTH]
    marked, plain, is_ignored = dict[int, int](), dict[int, int](), _IGNORED.__contains__
    for sentence, stemmed in zip(sentences, _stem_lines(b"\n".join([*sentences, b""])).split(b"\n"), strict=False):
        if _POINTERS.isdisjoint(words := stemmed.split()):
            key = sum(map(crc32, filterfalse(is_ignored, words))) & 0xFFFFFFFF
            (plain if _DIGIT not in stemmed and _MARKS.isdisjoint(words) else marked)[key] = crc32(sentence)
    both = dict.fromkeys(marked, 0) | plain | marked
    return array("I", (len(marked), *both, *both.values())).tobytes()


def unpack_fingerprints(packed: bytes) -> tuple[memoryview, memoryview, memoryview]:
    """The keys of the sentences with a number or a negation, the keys of all sentences, and their hashes."""
    numbers = memoryview(packed or bytes(4)).cast("I")
    middle = 1 + len(numbers) // 2
    return numbers[1 : 1 + numbers[0]], numbers[1:middle], numbers[middle:]


class Quantity(Struct, frozen=True, array_like=True):
    # In seconds or bytes, where it has such a unit.
    amount: str
    unit: str
    # False for a number that names something, as in "Postgres 14".
    is_value: bool


class Statement(Struct, frozen=True, array_like=True):
    key: int
    line: int
    text: str
    words: tuple[bytes, ...]
    quantities: tuple[Quantity, ...]
    is_denial: bool
    # Whether it is worded as always holding, and not as a step or a label.
    is_general: bool
    # The headings above it, less the title, outermost first.
    headings: tuple[str, ...]
    # What leads up to it: its paragraph's earlier words, or what introduces its list.
    lead: str


_MARKER = re.compile(r"\s*(?:([-*+]|\d+[.)])\s+)?[*_]*(?:([A-Z][A-Z0-9_]+):[*_]*\s)?")
_TERM = re.compile(r"\s*(?:\*\*[^*:]+\*\*|`[^`]+`)\s*(?:<.*)?$")
_STATING_KEYS = ("RULE", "NOTE", "DECISION", "PRINCIPLE", "RECOMMENDATION")
_EXAMPLE = (
    r"examples?|e\.g|for instance|samples?|suppose|imagine|assum\w+|bad|wrong|incorrect|myths?|previously|formerly"
)
# An example, a guess, a question or a quotation, or a sentence that leaves room for its opposite.
_NO_CLAIM = re.compile(
    rf"\b(?:{_EXAMPLE}|otherwise|another|had|did|would|might|could|sometimes|usually|typically|often|"
    r"about|approximately|around|not (?:always|only|all))\b"
    r"|^(?:if|when|that)\b|^[\"“>|!\[<]|[?:]$| \| ",
    re.I,
)
# Below such a heading or introduction, a sentence is not the page's own claim about today.
_NO_CLAIMS_BELOW = re.compile(
    rf"\b(?:{_EXAMPLE}|history|changelog|release notes|before|old|legacy|alternatives?|rejected|options?|scenarios?|"
    r"tutorial|walkthrough|symptoms?|causes?|errors?|troubleshoot\w*|don.?ts?|do not|never|avoid|anti-?patterns?|if)\b",
    re.I,
)
_GENERAL = re.compile(
    r"\b(?:always|never|must|should|shall|is|are|can|cannot|does|we)\b|\b(?:is|are|ca|does|must|should)n['’]t", re.I
)
_NUMBER = re.compile(
    rf"(?i)(\d(?:[\d,.:/-]*\d)?|\b(?:{'|'.join(_NUMERALS)})\b)(?:[ -]?(%|[a-z]+))?",
)
_GIVES_VALUE = re.compile(r"(?i)(?:\b(?:is|are|be|to|equals)|[:=])[\s*_`$€£]*$")
_GIVES_COUNT = re.compile(
    r"(?i)\b(?:needs?|requires?|ha(?:s|ve)|uses?|keeps?|allows?|runs?|holds?|gets?|retr(?:y|ies|ied)|after|every|"
    r"within|most|least|of|for|than|exactly)[\s*_`]*$"
)


def read_statements(
    text: str, structure: Structure, headings: tuple[Heading, ...], keys: Collection[int]
) -> Iterator[Statement]:
    """The sentences with these keys that make a claim by themselves."""
    lines, starts = LineIndex(text), [heading.start for heading in headings]
    text = mask(text, sorted([*structure.code_blocks, *structure.comments]))
    previous = ""
    for block in structure.blocks:
        source = text[block.start : block.end]
        introduction = previous if previous.endswith(":") else ""
        previous = source.strip().rstrip("*_").rpartition("\n")[2] if block.kind == "Paragraph" else ""
        for found in re.finditer(r".+", _split_sentences(source)) if block.kind in ("Paragraph", "List") else ():
            words = content_words(found[0])
            if (key := sum(map(crc32, words)) & 0xFFFFFFFF) not in keys or len(found[0]) > _MAX_LENGTH:
                continue
            if not _POINTERS.isdisjoint(stem_words(found[0])):
                continue
            start = block.start + found.start()
            above = _list_headings(headings[: bisect_right(starts, start)])
            lead = f"{introduction} {_find_lead(source, found.start())}".strip()
            if _NO_CLAIMS_BELOW.search(" ".join([*above, lead])):
                continue
            line_start = _MARKER.match(text, text.rfind("\n", 0, start) + 1)
            item, field = line_start.groups("") if line_start else ("", "")
            is_aside = field in FORMAT_KEYS.union(("AVOID", "DONT")) and field not in _STATING_KEYS
            sentence = " ".join(re.sub(r"^\s*[-*+]\s", "", found[0]).split()).rstrip(".,;")
            denials = sum(word in _NEGATIONS for word in stem_words(sentence))
            if not (is_aside or item[:1].isdigit() or denials > 1 or _NO_CLAIM.search(sentence)):
                is_general = field == "RULE" or bool(_GENERAL.search(sentence))
                quantities, line = tuple(_read_quantities(sentence)), lines.line_at(start)
                yield Statement(key, line, sentence, tuple(words), quantities, bool(denials), is_general, above, lead)


def _list_headings(headings: tuple[Heading, ...]) -> tuple[str, ...]:
    path, level = list[str](), 7
    for heading in reversed(headings):
        if 1 < heading.level < level:
            path, level = [heading.text, *path], heading.level
    return tuple(path)


def _find_lead(block: str, at: int) -> str:
    """The earlier sentences of its line, its term, and the lines that it is indented under or that end with a colon."""
    *earlier, own = block[max(0, at - 4000) : at].split("\n")
    line = block[at - len(own) : at + 1 + _MAX_LENGTH]
    lead, indent = [own], len(line) - len(line.lstrip(" "))
    for line in filter(str.strip, reversed(earlier)):
        depth = len(line) - len(line.lstrip(" "))
        if depth < indent or (depth == indent and line.rstrip("*_ ").endswith(":")):
            lead, indent = [line, *lead], depth
    # A term on a line of its own, as in an API's reference, is what the rest of its paragraph describes.
    if earlier and _TERM.match(earlier[0]):
        lead = [f"- {earlier[0]}", *lead]
    return " ".join(re.sub(r"\bRULE:", "", " ".join(lead)).split())[:400]


def _read_quantities(sentence: str) -> Iterator[Quantity]:
    for found in _NUMBER.finditer(sentence):
        before, word = sentence[: found.start()], (found[2] or "").lower()
        digits = _NUMERALS.get(found[1].lower()) or re.sub(r",(?=\d{3}\b)", "", found[1])
        known = _UNITS.get(word) or _UNITS.get(word.removesuffix("s"))
        if not re.fullmatch(r"\d{1,15}(?:\.\d{1,9})?", digits) or re.search(r"[^\W_][-/#.]?$", before):
            yield Quantity(digits, "", False)
        elif known:
            yield Quantity(f"{float(digits) * known[1]:.10g}", known[0], bool(content_words(before)))
        else:
            is_value = _GIVES_VALUE.search(before) or (word and _GIVES_COUNT.search(before))
            yield Quantity(digits, "", bool(is_value))
