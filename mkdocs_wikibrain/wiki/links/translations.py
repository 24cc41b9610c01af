"""Which files mkdocs-static-i18n takes for one page in several languages."""

import posixpath
from collections.abc import Iterator

from ...settings.site_plugins import I18n
from ..layout import LOCALE


def split_locale(i18n: I18n, path: str) -> tuple[str, str]:
    """A file's language, or "" if it names none, and its path without the language."""
    if i18n.has_folders:
        locale, _, rest = path.partition("/")
    else:
        stem, extension = posixpath.splitext(path)
        stem, suffix = posixpath.splitext(stem)
        locale, rest = suffix[1:], stem + extension
    return (locale, rest) if rest and (locale in i18n.locales or LOCALE.fullmatch(locale)) else ("", path)


def with_locale(i18n: I18n, locale: str, path: str) -> str:
    stem, extension = posixpath.splitext(path)
    return f"{locale}/{path}" if i18n.has_folders else f"{stem}.{locale}{extension}"


def stand_ins(i18n: I18n, source: str, wanted: str) -> Iterator[str]:
    """The files that a link to `wanted` may lead to from the page `source`, the likeliest first."""
    default = i18n.locales[0]
    own, (named, neutral) = split_locale(i18n, source)[0] or default, split_locale(i18n, wanted)
    if named and not (i18n.has_folders and named in (own, default)):
        yield wanted
        return
    yield wanted if named else with_locale(i18n, own, neutral)
    if i18n.falls_back:
        yield from (with_locale(i18n, locale, neutral) for locale in (own, default))
    if i18n.falls_back or i18n.has_folders or own == default or not neutral.endswith(".md"):
        yield neutral


def list_versions(i18n: I18n, path: str) -> list[str]:
    """Every path that the same page may have, the default language's first."""
    neutral = split_locale(i18n, path)[1]
    return [neutral, *(with_locale(i18n, locale, neutral) for locale in i18n.locales)]
