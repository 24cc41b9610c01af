"""The pages that Material's blog plugin makes, worked out from its options and its posts."""

import datetime
import math
import posixpath
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from ...pages.model import Page
from ...settings.site_plugins import Blog
from ..layout import stem_of
from ..loading.file_store import FileStore
from .anchors import make_slugifier


def is_post(blog: Blog, path: str) -> bool:
    return blog.posts == "." or path.startswith(f"{blog.posts}/")


def blog_pages(store: FileStore, blog: Blog, pages: Mapping[str, Page]) -> dict[str, str]:
    """Each path at which the blog puts a page, and what is there: a post's file, or else that path itself."""
    index = _path(blog, "index")
    category_slug, post_slug = make_slugifier(blog.category_slugs, False), make_slugifier(blog.post_slugs, False)
    found, listed = {index: index}, Counter[str]()
    for path in [path for path in pages if is_post(blog, path)]:
        meta = store.typed_frontmatter(path)
        if meta.get("draft") or not (day := _creation_date(meta.get("date"))):
            continue
        categories = [category_slug(name) for name in _names(meta.get("categories"))]
        slug = str(meta.get("slug") or post_slug(pages[path].meta.title or stem_of(path)))
        parts = {"date": _format_date(day, blog.post_date_format), "categories": "/".join(categories[:1])}
        found[_path(blog, blog.post_format, slug=slug, file=stem_of(path), **parts)] = path
        views = [
            (blog.archive_format, {"date": _format_date(day, blog.archive_date_format)}),
            *((blog.category_format, {"slug": name}) for name in categories),
            *((blog.author_format, {"slug": name}) for name in _names(meta.get("authors"))),
        ]
        listed.update({index, *(_path(blog, pattern, **values) for pattern, values in views if pattern)})
    for view, posts in listed.items():
        found[view] = view
        for number in range(2, math.ceil(posts / blog.per_page) + 1) if blog.page_format else ():
            page = blog.page_format.replace("{page}", str(number)).strip("/")
            path = _path(blog, f"{page}/index") if view == index else f"{view.removesuffix('.md')}/{page}.md"
            found[path] = path
    return found


def _path(blog: Blog, pattern: str, **values: str) -> str:
    name = re.sub(r"\{(\w+)\}", lambda field: values.get(field[1], ""), pattern)
    return posixpath.normpath(f"{blog.folder}/{name.strip('/')}.md")


def _names(value: Any) -> list[str]:
    return list(map(str, value)) if isinstance(value, list) else []


def _creation_date(value: Any) -> datetime.date | None:
    value = value.get("created") if isinstance(value, dict) else value
    return value if isinstance(value, datetime.date) else None


def _format_date(day: datetime.date, pattern: str) -> str:
    """The fields of a Unicode date pattern that occur in URLs."""
    numbers = {"y": day.year, "Y": day.year, "M": day.month, "d": day.day}
    words = {"yy": f"{day:%y}", "MMM": f"{day:%b}", "MMMM": f"{day:%B}"}
    return re.sub(r"([yYMd])\1*", lambda run: words.get(run[0]) or str(numbers[run[1]]).zfill(len(run[0])), pattern)
