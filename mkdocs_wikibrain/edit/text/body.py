"""Putting text into a page's body: at its end, or in place of a part of it."""

import re

from ...errors import WikibrainError
from ...pages.fields import capitals
from ...pages.meta.metadata import normalize_key
from ...pages.parse import Document
from ...pages.text import escape_markdown, one_line, splice
from ...wiki.links.names import normalize_name
from ...wiki.text.sections import Outline, Section, is_named, list_sections, split_path
from ...wiki.wiki import Wiki
from .definitions import check_no_clash, read_definitions
from .index_page import find_listing

# The placeholder text of a required section that is empty.
EMPTY = "None recorded yet."

_MARKUP = re.compile(r"[\[{\\]|<[^\s\d=]|%%|&#?\w+;")
# Blocks that hold headings without indenting them: HTML's, and those of pymdownx.blocks.
_WRAPPER = re.compile(r"<(/?)(?:div|details|section|article|aside)\b[^<>]*>|^/{3,}(?:[ ]*\w.*|([ ]*))$", re.M)
# An anchor on a line of its own names the heading below it.
_LAST_ANCHOR = re.compile(r"^(?:<a (?:id|name)=[^<>]*>(?:</a>)?|\[\]\(\)\{[^{}]*\})\s*\Z", re.M)


def format_heading(wiki: Wiki, words: str, level: int = 2) -> str:
    """A heading in the style of the wiki's preset."""
    if not wiki.project.preset.agentic_format:
        text = escape_markdown(words)
    elif _MARKUP.search(words) or words.count("`") % 2:
        # As code, it stays text, and needs no capitals.
        text = f"`{one_line(words.replace('`', ''))}`"
    else:
        text = capitals(words)
    return f"{'#' * level} {text}"


def has_title(content: Document) -> bool:
    first = content.headings[0] if content.headings else None
    return bool(first and first.level == 1 and not content.text[content.frontmatter.body_start : first.start].strip())


def trim(text: str) -> str:
    return re.sub(r"\A\s*\n", "", text).rstrip()


def strip_title(content: Document, *titles: str) -> str:
    """The body, less a first heading that only repeats one of the titles."""
    is_repeat = has_title(content) and any(is_named(content.headings[0], title) for title in titles)
    return trim(content.text[content.headings[0].end :] if is_repeat else content.body)


def unclosed_line(text: str) -> int | None:
    """The line of a code fence or a comment that would take in whatever follows the text."""
    document = _parse_fragment(f"{text}\n\n# end\n")
    last = document.structure.blocks[-1]
    return None if last.kind == "Heading" else document.lines.line_at(last.start)


def _parse_fragment(text: str) -> Document:
    return Document(text, has_frontmatter=False)


def edit_body(
    wiki: Wiki, path: str, text: str, content: Document, section: str | None, append: bool, is_typed: bool = True
) -> str:
    """Replace or append to the body or a section.

    With `is_typed`, a section name that is close to an existing one is taken for a typo, and creates no section.
    """
    document, new = Document(text), trim(content.body)
    if line := unclosed_line(content.body):
        line += content.lines.line_at(content.frontmatter.body_start) - 1
        raise WikibrainError(f"the content, line {line}: this code fence or comment is never closed")
    if section:
        outline = Outline(wiki, path, document)
        if not (found := outline.get(section)):
            if not (append and new):
                raise outline.missing(section)
            return _add_section(wiki, path, document, outline, section, new, is_typed)
        result = _edit_section(path, document, found, new, append) if new else text
    elif not new:
        return text
    elif append:
        titles = [wiki.title(path), *(each.text for each in document.headings[:1] if each.level == 1)]
        return extend_page(wiki, path, text, strip_title(content, *titles))
    else:
        result = _replace_body(document, content)
    return result if append else _keep_header(document, result, content)


def _replace_body(document: Document, content: Document) -> str:
    text, start, new = document.text, document.frontmatter.body_start, trim(content.body)
    first = next(iter(list_sections(document)), None)
    if first and first.heading.level == 1 and not first.is_nested and not has_title(content):
        # Badges and comments above the title stay with it. Prose there is part of the body.
        above = re.sub(r"\[?!\[.*\)|<[^<>]*>", "", document.structure.prose[start : first.start])
        if re.search(r"\w", above):
            new = f"{text[first.start : first.heading.end].rstrip()}\n\n{new}"
        else:
            start = first.heading.end
    return _replace_span(text, start, len(text), _keep_definitions_and_listing(document, start, len(text), new))


def _keep_definitions_and_listing(document: Document, start: int, end: int, new: str) -> str:
    """The new text, plus the replaced span's page listing and its definitions that are still in use."""
    text, own = document.text, {each.label for each in read_definitions(_parse_fragment(new))}
    removed = [each for each in read_definitions(document) if start <= each.start < end and each.label not in own]
    if (listing := find_listing(text[start:end])) and not find_listing(new):
        new += f"\n\n{listing[0]}"
    rest = f"{text[:start]}\n{new}\n{text[end:]}"
    # A footnote that stays may use a link's definition.
    rest += "".join(each.text for each in removed if each.is_used_in(rest))
    return trim("\n\n".join([new, *(each.text for each in removed if each.is_used_in(rest))]))


def _keep_header(old: Document, text: str, content: Document) -> str:
    """Keep the body's metadata lines through a replacement, like frontmatter, unless the content sets them."""
    new = Document(text)
    given = {*new.header.values, *map(normalize_key, content.frontmatter.values)}
    numbers = {
        number
        for key, value in old.header.values.items()
        if key not in given
        for number in range(old.lines.line_at(value.start), old.lines.line_at(value.end) + 1)
    }
    if not numbers:
        return text
    lines = old.text.split("\n")
    kept = "".join(f"{lines[number - 1]}\n" for number in sorted(numbers))
    if new.header.values:
        at = new.lines.starts[new.header.lines[-1]]
        return text[:at] + kept + text[at:]
    at = new.headings[0].end if new.headings and new.headings[0].level == 1 else new.frontmatter.body_start
    return text[:at] + "\n" * bool(at) + kept + "\n" * (text[at : at + 1] not in "\n") + text[at:]


def _edit_section(path: str, document: Document, found: Section, new: str, append: bool) -> str:
    text, start, first = document.text, found.heading.end, next(iter(_parse_fragment(new).headings), None)
    if first and first.line == 1 and is_named(first, found.heading.text):
        new = trim(new[first.end :])
    end, parts = _find_text_end(path, document, found), _check_subsections(new, found.heading.level)
    # If the section was read, edited and sent back, drop its trailing part, which is kept anyway.
    new = new if append else new.removesuffix(text[end : found.end].strip()).rstrip()
    definitions, own = read_definitions(document), read_definitions(_parse_fragment(new))
    if append:
        check_no_clash(path, definitions, own)
        # Plain text goes above the subsections, where it would otherwise pass for the last one's.
        below = next(
            (each for each in list_sections(document) if start <= each.start < end and not each.is_nested), None
        )
        cut = 0 if not below else parts[0].start if parts else len(new)
        own_end = _find_text_end(path, document, found._replace(end=below.start)) if below else end
        result = _append_to_span(_append_to_span(text, start, end, new[cut:]), start, own_end, new[:cut].rstrip())
    else:
        old = {each.text for each in definitions if start <= each.start < found.end}
        outside = [each for each in definitions if not start <= each.start < found.end]
        check_no_clash(path, outside, [each for each in own if each.text not in old])
        # Definitions at the section's end stay where they are, unless the content redefines them.
        labels = {each.label for each in own}
        redefined = [each for each in definitions if end <= each.start < found.end and each.label in labels]
        shorter = splice(text, [(each.start, each.end + 1, "") for each in redefined])
        if redefined:
            rest = shorter[end:].lstrip("\n")
            shorter = shorter[:end] + rest if rest else shorter[:end].rstrip("\n") + "\n"
        result = _replace_span(
            shorter, start, min(end, len(shorter)), _keep_definitions_and_listing(document, start, end, new)
        )
    later = [(each.level, each.text) for each in document.headings if each.start >= found.end]
    if later and [(each.level, each.text) for each in Document(result).headings][-len(later) :] != later:
        raise WikibrainError(f"the content would hide the headings below it in {path}; close what it opens")
    return result


def _check_subsections(new: str, level: int) -> list[Section]:
    """The content's sections, which must all fit inside one of this level."""
    sections = [each for each in list_sections(_parse_fragment(new)) if not each.is_nested]
    if outside := next((each.heading for each in sections if each.heading.level <= level), None):
        raise WikibrainError(
            f'the heading "{one_line(outside.text, 80)}" in the content would end the section; '
            f"start it with {'#' * (level + 1)}, append it to the page, or rename a heading with `replace`"
        )
    return sections


def _find_text_end(path: str, document: Document, section: Section) -> int:
    """Where a section's own text ends. What follows, up to the next heading, is the page's."""
    text, prose, start, end = document.text, document.structure.prose, section.heading.end, section.end
    if section.is_nested:
        raise WikibrainError(
            f"{path}:{section.heading.line}: this heading is inside an admonition, tab, quote or list; "
            "edit the section around it, or use `replace`"
        )
    _check_closed(path, document, start, end)
    open_wrappers: list[int] = []
    for mark in _WRAPPER.finditer(prose, start, end):
        if not mark[1] and mark[2] is None:
            open_wrappers.append(mark.start())
        elif open_wrappers:
            open_wrappers.pop()
        else:
            end = mark.start()
            break
    if end < len(text):
        anchor = _LAST_ANCHOR.search(prose, start, end)
        end = min(end, *open_wrappers, anchor.start() if anchor else end)
    for each in reversed(read_definitions(document)):
        if start <= each.start < end and not text[each.end : end].strip():
            end = each.start
    return end


def _check_closed(path: str, document: Document, start: int, end: int) -> None:
    if line := unclosed_line(document.text[start:end]):
        line += document.lines.line_at(start) - 1
        raise WikibrainError(f"{path}:{line}: this code fence or comment is never closed; close it first")


def _add_section(
    wiki: Wiki, path: str, document: Document, outline: Outline, name: str, new: str, is_typed: bool
) -> str:
    first = next((each for each in _parse_fragment(new).headings if each.line == 1), None)
    if first and is_named(first, name):
        return extend_page(wiki, path, document.text, new)
    top, last = split_path(name.strip())
    parent, advice = outline.get(top) if top else None, "to make it, start the content with its heading"
    if first and is_named(first, last):
        title, new = new[: first.end].strip().lstrip("#").partition("\n")[0].strip(), trim(new[first.end :])
    elif (is_typed and outline.similar(last, parent)) or re.match(r"#[^#\s]", last):
        raise outline.missing(name, advice)
    else:
        title = format_heading(wiki, last.lstrip("# "), 0).strip()
    level = max(len(last) - len(last.lstrip("#")), parent.heading.level + 1 if parent else 2)
    if (top and not parent) or not title or level > 6:
        raise outline.missing(name, advice)
    _check_subsections(new, level)
    new = f"{'#' * level} {title}\n\n{new}".rstrip()
    return _edit_section(path, document, parent, new, True) if parent else extend_page(wiki, path, document.text, new)


def _replace_span(text: str, start: int, end: int, new: str) -> str:
    old, top = text[start:end], text[:start]
    above = old[: len(old) - len(old.lstrip("\n"))] if old.strip() else "\n" * bool(top)
    below = old[len(old.rstrip("\n")) :] if old.strip() else "\n" * (1 + (end < len(text)))
    # Only a heading with a `#` can follow a paragraph without a blank line.
    below = "\n\n" if len(below) < 2 and text[end : end + 1] not in "#" else below or "\n"
    middle = above + new + below if new else "\n" * (end < len(text))
    return top + "\n" * (bool(top) and not top.endswith("\n")) + middle + text[end:]


def _append_to_span(text: str, start: int, end: int, new: str) -> str:
    if not new:
        return text
    if text[start:end].strip() == EMPTY:
        return _replace_span(text, start, end, new)
    top = append_block(text[:end], new)
    return top + "\n" * (end < len(text) and not top.endswith("\n\n")) + text[end:]


def append_block(text: str, addition: str) -> str:
    """Append after a blank line, unless the addition continues the list or table above it."""
    top = text.rstrip("\n")
    continues = any(re.match(mark, top.rpartition("\n")[2]) and re.match(mark, addition) for mark in (r"[-*+] ", r"\|"))
    return top + ("\n" if continues else "\n\n" * bool(top)) + addition + (text[len(top) :] or "\n")


def extend_page(wiki: Wiki, path: str, text: str, addition: str) -> str:
    """Append to a page. A compiled page keeps its closing sections last, and each gets its part of the addition."""
    document = Document(text)
    _check_closed(path, document, document.frontmatter.body_start, len(text))
    check_no_clash(path, read_definitions(document), read_definitions(_parse_fragment(addition)))
    names = wiki.project.preset.generated_sections if wiki.is_generated(path) else ()
    for name in names:
        if (theirs := section_span(addition, name)) and (ours := section_span(text, name)):
            part = trim(addition[theirs[1] : theirs[2]])
            text = _append_to_span(
                text, ours[1], ours[2], "" if part in (EMPTY, trim(text[ours[1] : ours[2]])) else part
            )
            addition = trim(addition[: theirs[0]] + addition[theirs[2] :])
    end = min((span[0] for name in names if (span := section_span(text, name))), default=len(text))
    return _append_to_span(text, 0, end, addition)


def section_span(text: str, name: str) -> tuple[int, int, int] | None:
    """Where a section's heading starts, where its text does, and where it ends."""
    for found, start, end, is_nested in list_sections(Document(text)):
        if found.level > 1 and not is_nested and normalize_name(found.text) == normalize_name(name):
            return start, found.end, end
    return None
