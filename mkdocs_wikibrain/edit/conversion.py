"""Converting a page that is marked `format: prose`: when it is done, and what the rewrite lost."""

import re
from collections.abc import Iterator

from ..lint.rules.agentic_format import FORMAT_RULES
from ..pages.fields import FIELD
from ..pages.model import Page
from ..pages.parse import Document
from ..pages.safety.hidden import visible_text
from ..pages.text import first_few, one_line
from ..wiki.wiki import Wiki
from .changeset import Changeset
from .text.frontmatter import remove_key

_LISTED = 50
_URL = re.compile(r"\b(?:https?://|mailto:)[^\s<>\"'`)\]]*[^\s<>\"'`)\].,;:!?*_]")
_CODE_SPAN = re.compile(r"(?<!`)(`+)(?!`)((?:(?!\n\n).){1,500}?)(?<!`)\1(?!`)", re.S)
_LIST_MARKER = re.compile(r"^[ \t>]*(?:#+ +)?\d+[.)] ", re.M)
_NUMBER = re.compile(r"(?<![\w.,])(?:(?<!\S)-|v)?(\d+(?:[.,:/-]\d+)*)")
_IDENTIFIER = re.compile(
    r"""(?<![\w./-])(?:
        --?[a-z][\w-]*                                   # an option
      | [\w.~-]*(?:/[\w.-]+)+\.\w+ | [.~]{0,2}(?:/[\w.-]*\w){2,}   # a path
      | [A-Za-z]\w+(?:\.[A-Za-z]\w+)+                    # a file, a host or a dotted name
      | [A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)+           # snake case
      | [A-Za-z][a-z0-9]+(?:[A-Z][a-z0-9]+)+             # camel case
      | [A-Za-z]+(?:-[A-Za-z]+)*-?\d[\w-]*               # a code, such as INC-42 or eu-west-1
    )""",
    re.X,
)


def is_converted(changes: Changeset, path: str) -> bool:
    old, new = changes.before.files.get(path), changes.wiki.files.get(path)
    return bool(old and new and old.meta.prose and not new.meta.prose and not new.meta.redirect)


def check_conversion(changes: Changeset, path: str) -> None:
    """Take the mark off a page that is now in the format, and warn of each fact that its new text lacks."""
    old, new = changes.before.files[path], changes.wiki.files[path]
    if not old.meta.prose or path not in changes.files or changes.obstacle(path):
        return
    is_in_format = changes.wiki.project.preset.agentic_format and _breaks_format(old) and not _breaks_format(new)
    if new.meta.prose and is_in_format:
        changes.put(path, remove_key(changes.text(path), "format"))
    # As the author may read them, since a warning quotes them.
    texts = (changes.before.store.text(path), changes.text(path))
    before, after = (Document(visible_text(changes.actor.redact_page(changes.before, path, text))) for text in texts)
    # A rewrite that leaves some prose has lost as much, though it is not finished.
    if is_converted(changes, path) or _is_rewritten(before, after):
        lost = {**_find_lost(before, after), "link": _find_lost_links(changes, path, before, after)}
        for kind, values in lost.items():
            if names := [f'"{one_line(value, 200)}"' for value in dict.fromkeys(values)]:
                changes.warnings.append(
                    f"the conversion of {path} lost the {kind}{'s' * (len(names) > 1)} {first_few(names, _LISTED)}"
                )


def _breaks_format(page: Page) -> bool:
    return any(each.rule in FORMAT_RULES for each in page.body.faults)


def _is_rewritten(before: Document, after: Document) -> bool:
    """Whether it has gained fields, and lost some of its lines."""
    old, new = (set(each.body.split("\n")) for each in (before, after))
    return bool(old - new) and sum(bool(FIELD.match(line)) for line in new) > sum(
        bool(FIELD.match(line)) for line in old
    )


def _find_lost(before: Document, after: Document) -> dict[str, list[str]]:
    kept, words = one_line(_join_continued(after.body)), _without_addresses(before)
    # A heading is respelled in capitals, and a key may take the place of a name.
    capitals = " ".join(re.findall(r"\b[A-Z][A-Z0-9_]+\b", kept)).replace("_", " ")
    numbers = {_plain_number(each) for each in _NUMBER.finditer(_without_addresses(after, with_code=True))}

    def has(value: str) -> bool:
        return value in kept and bool(re.search(rf"(?<![\w-]){re.escape(value)}(?![\w-]|\.\w)", kept))

    code = [one_line(each[2]) for each in _CODE_SPAN.finditer(_without_blocks(before))]
    names = [
        name
        for name in _IDENTIFIER.findall(words)
        if f" {re.sub(r'[^A-Z0-9]', ' ', name.upper())} " not in f" {capitals} "
    ]
    return {
        "number": [each[0] for each in _NUMBER.finditer(words) if _plain_number(each) not in numbers],
        "identifier": [name for name in (*code, *names) if " " not in name and not has(name)],
        "command": [line for line in (*(each for each in code if " " in each), *_code_lines(before)) if not has(line)],
    }


def _plain_number(found: re.Match[str]) -> str:
    return re.sub(r",(?=\d{3}\b)", "", found[0].removeprefix("v"))


def _join_continued(text: str) -> str:
    return text.replace("\\\n", " ")


def _code_lines(document: Document) -> Iterator[str]:
    for start, end in document.structure.code_blocks:
        for line in _join_continued(document.text[start:end]).split("\n"):
            if re.search(r"\w", line := one_line(line).removeprefix("$ ")) and not line.startswith(("```", "~~~")):
                yield line


def _without_blocks(document: Document) -> str:
    edges = [document.frontmatter.body_start, *(at for span in document.structure.code_blocks for at in span), None]
    return "\n\n".join(document.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def _without_addresses(document: Document, with_code: bool = False) -> str:
    text = document.body if with_code else _CODE_SPAN.sub(" ", _without_blocks(document))
    text = re.sub(r"\]\([^()\n]*\)|\[\^\w+\]|&#?\w+;", " ", _URL.sub(" ", _LIST_MARKER.sub("", text)))
    # The digits in `RETRY_5_TIMES` are a number too.
    return text.replace("_", " ") if with_code else text


def _find_lost_links(changes: Changeset, path: str, before: Document, after: Document) -> list[str]:
    """A link may be written another way, if it leads to the same file."""

    def targets(wiki: Wiki, document: Document) -> dict[str, str]:
        local = {wiki.resolver.resolve(path, link).path or link.target: link.target for link in document.links}
        return local | {url: url for url in _URL.findall(document.body)}

    kept = targets(changes.wiki, after)
    return [written for target, written in targets(changes.before, before).items() if target not in (path, *kept)]
