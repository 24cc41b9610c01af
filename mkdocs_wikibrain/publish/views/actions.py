"""The controls that a private preview puts on a page. `plugin/actions.py` answers them."""

from .view import View, render


def confirm_button(view: View, path: str) -> str:
    """Empty in a built site, and for a page that is not in force or is a copy of a source."""
    wiki = view.wiki
    if not view.private or path not in wiki.live or wiki.place(path).raw:
        return ""
    return render("confirm", path=path, sha256=wiki.files[path].sha256)
