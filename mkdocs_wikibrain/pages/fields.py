"""The agentic format: its fields and logic lines, and the ways in which a page departs from it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from .capitals import capitals as capitals
from .capitals import is_in_capitals, is_plain, markdown_capitals
from .model import Fault, Heading
from .structure import OPAQUE, Structure
from .text import CJK, LineIndex, one_line, short_hash

FIELD = re.compile(r"([A-Z][A-Z0-9_]*):(?:[ \t]+(.*)|$)")
BOLD_FIELD = re.compile(r"\*\*([^*:\n]{1,40})(?:\*\*:|:\*\*)[ \t]*")
_LOGIC_WORD = re.compile(r"(?:IF|WHEN|UNLESS|THEN|ELSE|OTHERWISE|AND|OR|USE_WHEN)\b")
LIST_ITEM = re.compile(r"[ \t]*(?:[-*+]|\d+[.)])[ \t]")

# Each field that is a trigger, and its key in `when`.
TRIGGER_FIELDS = {"WHEN_FILE": "files", "WHEN_COMMAND": "commands", "WHEN_ERROR": "errors", "WHEN_PROMPT": "prompts"}

# Keys of the format itself. They may repeat, so two pages that give them different values do not disagree.
FORMAT_KEYS = frozenset(
    "RULE RECOMMENDATION PITFALL IMPACT FIX USE_WHEN DECISION PRINCIPLE PURPOSE WHAT WHY HOW WHO WHEN WHERE "  # noqa: SIM905
    "OWNER UPDATED SCOPE AGENTS STATUS TAGS SUMMARY NOTE EXAMPLE GOOD BAD SEE SEE_ALSO RELATED SOURCE SOURCES "
    "DEPENDS_ON EXTENDS SUPERSEDES INSPIRED_BY CONTRADICTS".split()
).union(TRIGGER_FIELDS)

# An agent that misses one of these misses an instruction, so a typo in them is reported wherever it stands.
_BINDING_KEYS = frozenset({"RULE", "RECOMMENDATION", "PITFALL", "IMPACT", "FIX", "USE_WHEN", *TRIGGER_FIELDS})

_NEAR_FIELD = re.compile(r"(\*\*)?([A-Za-z][\w-]+(?: [A-Za-z]+)?)(?:\*\*)?( ?[:：])(?:\*\*)?([ \t]*)(.?)")
_PITFALL_FIELD = re.compile(r"\n[ \t]*+(?:[-*+][ \t]++)?(PITFALL|IMPACT|FIX):(?=\s|$)[ \t]*(.*)")
_SEGMENT = r"(?:[^\s:{<]|\{[^{}]*\}|<[^<>]*>)+"
_HEADING_FORM = re.compile(rf"{_SEGMENT}(?::(?:{_SEGMENT}|(?: {_SEGMENT})+))*")
_HEADING_MARKS = re.compile(r"^#+ *| #+$|\n[ >]*[-=]+$")
# Content-Type, max_connections and MaxRetries are names in some other system, which capitals would misspell.
_FOREIGN_NAME = re.compile(r"-|^[a-z].*_|[a-z][A-Z]")
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|<[^<>]*>")
_BRACKETED = r"(?:\[[^\[\]]*+\]\]|[^\[\]]*+\](?:\([^()]*+\)|\[[^\[\]]*+\]))"
_ANY_LINK = re.compile(rf"!\[{_BRACKETED}|\[{_BRACKETED}|https?://\S+|<[^<>]*+>|rel:\S+")
_DESCRIBED_LINK = re.compile(rf"{OPAQUE}\s*[-–—:(]")
_WORD = re.compile(rf"[{CJK}]{{1,3}}|[^\W\d_{CJK}]+")
_NO_WORDS = f"{OPAQUE} \n"


def is_logic(line: str) -> bool:
    if _LOGIC_WORD.match(line) or "->" in line or "=>" in line:
        return True
    return not line.isascii() and any(arrow in line for arrow in "→⇒←↔⟶")


def find_fields(paragraph: list[str]) -> list[re.Match[str] | None]:
    """For each line, its field. A sentence that wraps just before "CLI:" states none."""
    fields = list(map(FIELD.match, paragraph))
    for index, field in enumerate(fields):
        if not field:
            continue
        above = paragraph[index - 1].rstrip(" *_") if index else ""
        is_mid_sentence = above and above[-1] not in ".!?:。" and not is_logic(above) and not above.isupper()
        is_followed = any(each and each[2] for each in fields[index + 1 : index + 2])
        if not is_mid_sentence or is_followed or field[1] in _BINDING_KEYS or (field[1] in FORMAT_KEYS and field[2]):
            break
        fields[index] = None
    return fields


def heading_faults(headings: tuple[Heading, ...], page: str = "") -> Iterator[Fault]:
    for index, heading in enumerate(headings):
        if index or heading.level > 1:
            written = page[heading.start : heading.end].strip()[:2000]
            if advice := _advise_on_heading(heading.level, heading.text, written):
                yield Fault("heading-format", heading.line, *advice)


# Many pages have the same headings.
@lru_cache(1024)
def _advise_on_heading(level: int, text: str, written: str) -> tuple[str, str, str] | None:
    """The message, and what to replace with what. None for a heading that is in the format."""
    bare = _PLACEHOLDER.sub("", text) if "{" in text or "<" in text else text
    if bare == bare.upper() and _HEADING_FORM.fullmatch(text):
        return None
    source = _HEADING_MARKS.sub("", written) or text[:2000]
    if text and is_in_capitals(source):
        return None
    right = markdown_capitals(source) if len(source) <= 200 else ""
    advice = f"; write {'#' * level} {right}" if right else ""
    message = f'heading "{one_line(text, 80)}" is not segments in capitals joined by colons{advice}'
    return (message, text, capitals(text)) if len(text) <= 200 and is_plain(text) else (message, "", "")


def paragraph_faults(structure: Structure, lines: LineIndex, header_lines: range) -> Iterator[Fault]:
    """Near misses of a field, and one fault for each paragraph that holds prose."""
    for block in structure.blocks:
        if block.kind != "Paragraph":
            continue
        after_field = has_prose = False
        above = ""
        source = structure.prose[block.start : block.end]
        if not source.strip(_NO_WORDS):
            continue
        paragraph = source.rstrip("\n").split("\n")
        are_fields = list(map(FIELD.match, paragraph))
        if all(are_fields):
            continue
        has_fields = any(are_fields)
        for number, (line, is_field) in enumerate(zip(paragraph, are_fields, strict=True), lines.line_at(block.start)):
            if is_field:
                after_field = True
                continue
            is_bold_header = number in header_lines and line.startswith("**")
            only_binding = is_bold_header or (has_prose and not after_field)
            # A sentence that wraps just before "rule:" states no rule.
            is_wrapped = has_prose and not after_field and line[:1].islower() and above.rstrip()[-1:] not in ".!?:"
            above = line
            if not is_wrapped and (near_miss := _find_near_miss(line, number, has_fields, only_binding)):
                after_field = True
                yield near_miss
            elif is_bold_header:
                after_field = True
            elif not has_prose and _is_prose(line, after_field):
                has_prose = True
                message = "a paragraph of prose; write it as KEY: value fields, a list or IF ... THEN lines"
                yield Fault("prose", number, message, mark=short_hash(line[:40]))


def _find_near_miss(line: str, number: int, among_fields: bool, only_binding: bool) -> Fault | None:
    if (":" not in line and "：" not in line) or not (found := _NEAR_FIELD.match(line)):
        return None
    bold, key, colon, gap, following = found.groups()
    proper = "_".join(key.replace("-", " ").replace("_", " ").split()).upper()
    wrong, value = line[: found.start(5)], line[found.start(5) :].rstrip()
    spaced = bool(gap or not following)
    if only_binding or proper in FORMAT_KEYS:
        is_miss = not only_binding or proper in _BINDING_KEYS
    elif key.isupper():
        # REDIS:POOLING names a section, and HTTP://host is an address.
        is_miss = spaced or (following.isalnum() and not following.isupper())
    else:
        # "Timeout: 30 s" gives a value; "Remember: the cache is shared by all." and "Then:" are prose.
        gives_value = 0 < len(value.split(None, 4)) <= 4 and value[-1] not in ".!?:,"
        is_key = spaced and " " not in key and colon == ":" and (key[0].isupper() or "_" in key or bool(bold))
        is_miss = is_key and (among_fields or gives_value or "_" in key)
    if not is_miss or not key.isascii():
        return None
    subject, mark = f'"{one_line(wrong, 80)}" is not quite a field', short_hash(value[:40])
    # `status:open` and `IMAGE:latest` may be single terms, which a space would split.
    is_term = (
        not spaced and colon == ":" and not bold and (proper not in FORMAT_KEYS or key.islower() or following in ":/")
    )
    if is_term or (proper not in FORMAT_KEYS and _FOREIGN_NAME.search(key)):
        message = (
            f'{subject}; if it is a name or a term, put it in backticks, and otherwise write "{one_line(proper, 80)}: "'
        )
        return Fault("field-format", number, message, mark=mark)
    right = f"{proper}: " if following else f"{proper}:"
    message = f'{subject}; write "{one_line(proper, 80)}{right[len(proper) :]}"'
    if proper in ("STATUS", "AGENTS", "SCOPE"):
        message += f", which above the first section sets the page's own {proper.lower()}"
    if wrong.count("**") == 1:
        # The bold text goes on into the value.
        right += "**"
    return Fault("field-format", number, message, wrong, right, mark)


def _is_prose(line: str, after_field: bool) -> bool:
    continues_field = after_field and not line[:1].isupper()
    if continues_field or line.lstrip().startswith(("|", "///", "--8<--", "{", "[^")) or is_logic(line.lstrip()):
        return False
    rest = _ANY_LINK.sub(OPAQUE, line) if "[" in line or "<" in line or ":" in line else line
    words = len(list(islice(_WORD.finditer(rest, 0, 400), 5)))
    if rest != line:
        # A line of links may label them, or describe the link that it starts with.
        return words > 4 and not _DESCRIBED_LINK.match(rest)
    return words > 2


def pitfall_faults(structure: Structure, lines: LineIndex) -> Iterator[Fault]:
    if "PITFALL:" not in structure.prose:
        return
    # A pattern that starts with a newline is found many times faster than one that starts with `^`. With one more
    # in front of the text, a match starts at the offset of its line.
    prose = "\n" + structure.prose
    marks = [(start, "", "") for _, start, _ in structure.headings]
    marks += [
        (field.start(), field[1], field[2] or _read_value_below(prose, field))
        for field in _PITFALL_FIELD.finditer(prose)
    ]
    opened, pitfall, missing = 0, "", list[str]()
    for start, key, value in [*sorted(marks), (len(prose), "", "")]:
        if key in ("PITFALL", ""):
            if missing:
                message = f"this PITFALL has no {' and no '.join(missing)}; add it below, before the next pitfall"
                yield Fault("incomplete-pitfall", lines.line_at(opened), message, mark=short_hash(pitfall[:40]))
            opened, pitfall, missing = start, value, ["IMPACT", "FIX"] if key else []
        elif value and key in missing:
            missing.remove(key)


def _read_value_below(prose: str, field: re.Match[str]) -> str:
    """The list or code that follows a field with no text of its own."""
    following = prose[field.end() : field.end() + 200].lstrip()
    return "" if following.startswith("#") or FIELD.match(following.split("\n")[0]) else following
