"""New pages: add, and ingest, which extends the page instead where there is one."""

import re
from typing import Any

from msgspec.structs import replace

from ...errors import ConflictError, ForbiddenError, WikibrainError
from ...lint.rules.metadata import normalize_tag
from ...pages.meta.summary import Kind, first_sentence, stored
from ...pages.parse import Document
from ...pages.text import escape_markdown, first_few, one_line
from ...state.folder import now
from ...wiki.layout import inside
from ...wiki.text.sections import name_key
from ...wiki.wiki import Wiki
from ..changeset import Changeset
from ..fixes.respelling import respell_text
from ..lookup import list_name_keys
from ..text.body import extend_page, has_title, strip_title, trim, unclosed_line
from ..text.compiled_page import complete_compiled_page
from ..text.derived import with_summary_origin
from ..text.frontmatter import add_to_list, as_yaml, merge_frontmatter, set_key, stamp
from .duplicates import find_duplicates
from .model import Add, Extend, Ingest
from .placement import check_in_scope, check_new_path, find_category_folder, find_free_path, slugify
from .update import add_sources, format_source, parse_content

_MAX_TITLE = 200


def add(changes: Changeset, operation: Add) -> Add:
    wiki, title, content = changes.wiki, one_line(operation.title), parse_content(operation.content)
    if not title or len(title) > _MAX_TITLE:
        raise WikibrainError(f"a page needs a title, of at most {_MAX_TITLE} characters")
    requested = _resolve_requested_path(changes, operation) if operation.path else None
    if requested:
        check_in_scope(wiki, changes.actor, requested)
    client = wiki.place(requested).client if requested else changes.actor.client
    if line := unclosed_line(content.body):
        changes.warnings.append(f"the code fence or comment at line {line} of the content's body is never closed")
    existing = [requested] if isinstance(operation, Ingest) and requested and requested in wiki.pages else []
    if same := existing or find_duplicates(changes, title, content.body, client):
        # Ingest extends a page only if it matches by name, and never puts a client's content in a shared page.
        named = [path for path in same if path == requested or name_key(title) in list_name_keys(wiki, path)]
        own = [path for path in named if wiki.place(path).client == client]
        if not isinstance(operation, Ingest) or not own:
            raise ConflictError(f"{(own or same)[0]} already covers this; update that page instead")
        if len(own) > 1:
            raise ConflictError(f'"{title}" could be {first_few(own, 8)}; update one of them by its path')
        _extend(changes, changes.find_in_use(own[0]), content, operation)
        return replace(operation, path=own[0])
    folder = find_category_folder(wiki, operation.category or wiki.project.preset.usual_category, client)
    if requested and not requested.endswith("/"):
        path = check_new_path(wiki, changes.actor, requested)
    else:
        path = check_new_path(
            wiki, changes.actor, find_free_path(wiki, requested.rstrip("/") if requested else folder, slugify(title))
        )
    changes.put(path, compose_page(changes, path, title, content, operation))
    changes.to_list.append(path)
    changes.note(operation.name, path, path, sources=operation.sources)
    # A proposal is planned again in its client's scope, where the bare path would start at the client's folder.
    is_outside_layers = changes.actor.client and not (client or wiki.place(path).layer)
    return replace(operation, path=f"./{path}" if is_outside_layers else path)


def _resolve_requested_path(changes: Changeset, operation: Add) -> str:
    """With a client named, a path that is in no layer starts at the client's folder, unless it starts with `./`."""
    wiki, client, path = changes.wiki, changes.actor.client, operation.path or ""
    place = wiki.place(path)
    if not client or place.layer == "clients" or path.startswith(("/", ".")):
        return path
    # An agent may name a shared path, since in a client's scope only a person's review can put it there.
    if place.layer and changes.actor.is_agent and not isinstance(operation, Ingest):
        return path
    if place.layer:
        raise ForbiddenError(f"{one_line(path, 100)} is shared, and a page for a client belongs in the client's folder")
    return inside(wiki.layout.client_folder(client), path)


def _normalize_tags(operation: Add) -> list[str]:
    return list(dict.fromkeys(filter(None, (normalize_tag(tag.lstrip("#")) for tag in operation.tags))))


def compose_page(changes: Changeset, path: str, title: str, content: Document, operation: Add) -> str:
    wiki, body = changes.actor.view(changes.wiki), trim(content.body)
    if not has_title(content):
        body = f"# {escape_markdown(title)}\n\n{body}"
    fields: dict[str, Any] = {
        "title": title,
        "summary": operation.summary or first_sentence(content),
        "category": operation.category,
        "tags": _normalize_tags(operation),
        "sources": [format_source(wiki, path, source) for source in operation.sources],
        "confidence": _parse_confidence(operation.page_confidence),
    }
    dates: dict[str, Any] = {"created": now(), "updated": now()} if _is_omc(wiki) else {"last_updated": wiki.today}
    fields = {key: value for key, value in fields.items() if value} | dates
    text = "---\n" + "".join(f"{key}: {as_yaml(value)}\n" for key, value in fields.items()) + "---\n"
    text = set_key(merge_frontmatter(text, content.text), "title", title)
    text = add_to_list(add_to_list(text, "tags", _normalize_tags(operation)), "sources", fields.get("sources", ()))
    is_given = operation.summary or stored(content)
    kind: Kind | None = "body" if not is_given else "quote" if isinstance(operation, Extend) else None
    text = with_summary_origin(f"{text}\n{body.rstrip()}\n", kind)
    text = complete_compiled_page(wiki, path, text, operation.sources) if wiki.is_generated(path) else text
    return stamp(text, day=wiki.today)


def _parse_confidence(given: str | None) -> str | float | None:
    return float(given) if given and re.fullmatch(r"[01]?\.[0-9]+|[01]", given) else given


def _is_omc(wiki: Wiki) -> bool:
    """oh-my-claudecode goes on reading its folder, and knows only its own spelling of dates."""
    return wiki.project.docs_dir.parts[-2:] == (".omc", "wiki")


def _normalise_lines(text: str) -> str:
    """Wrap each line in newlines, so that "deploy on Fridays" is not found in "never deploy on Fridays"."""
    return "\n" + "".join(" ".join(line.split()) + "\n" for line in text.split("\n") if line.strip())


def _extend(changes: Changeset, path: str, content: Document, operation: Add) -> None:
    wiki, old = changes.actor.view(changes.wiki), changes.text(path)
    body = strip_title(content, operation.title, wiki.title(path))
    # The same input twice changes nothing, though its sections may have gone to different places.
    known = _normalise_lines(old)
    parts = re.split(r"(?m)^##+ .*", body) if wiki.is_generated(path) else [body]
    is_known = all(
        _normalise_lines(part) in known or _normalise_lines(respell_text(part)) in known
        for part in parts
        if part.strip()
    )
    text = merge_frontmatter(old if is_known else extend_page(wiki, path, old, body), content.text)
    text = add_to_list(text, "tags", [*wiki.files[path].meta.tags, *_normalize_tags(operation)])
    text = add_sources(wiki, path, text, operation.sources)
    if operation.summary:
        text = set_key(text, "summary", operation.summary)
    if operation.page_confidence and wiki.files[path].meta.confidence is None:
        text = set_key(text, "confidence", _parse_confidence(operation.page_confidence))
    changes.put(path, text if text == old else stamp(text, day=wiki.today))
    changes.note("ingest", f"{path}, merged", path, sources=operation.sources)
