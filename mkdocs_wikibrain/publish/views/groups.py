"""Pages in groups, and groups in bands: the domains of each layer, or else the wiki's own folders."""

from ...wiki.layout import folder_of
from ...wiki.wiki import Wiki

_BANDS = {"company": "Company", "development": "Development", "clients": "Clients"}
_OTHERS = "Pages"
_TOP = "top level"
_MAX_GROUPS_PER_BAND = 24
# With this few top-level folders and no layers, each folder is a band of its own.
_FEW_FOLDERS = 3


def group_pages(wiki: Wiki, paths: list[str]) -> dict[str, dict[str, list[str]]]:
    """Band -> group -> paths."""
    tops = {path.partition("/")[0] for path in paths if "/" in path and not wiki.place(path).layer}
    bands: dict[str, dict[str, list[str]]] = {name: {} for name in _BANDS.values()}
    for path in paths:
        place, folders = wiki.place(path), folder_of(path).split("/")
        if layer := wiki.layer(path):
            band, below = _BANDS[layer], folders[1:] if place.layer else folders
        elif folders[0] and len(tops) <= _FEW_FOLDERS:
            band, below = f"{folders[0]}/", folders[1:]
        else:
            band, below = _OTHERS, folders
        group = place.client or ("archive" if place.archived else wiki.domain(path)) or next(iter(below), "") or _TOP
        bands.setdefault(band, {}).setdefault(group, []).append(path)
    # What is outside the layers, most often the home page alone, stands above them.
    order = sorted(filter(bands.get, bands), key=lambda band: band != _OTHERS)
    is_home = len(order) > 1 and list(bands.get(_OTHERS, ())) == [_TOP]
    return {"Home" if is_home and band == _OTHERS else band: _merge_small_groups(bands[band]) for band in order}


def _merge_small_groups(groups: dict[str, list[str]]) -> dict[str, list[str]]:
    by_size = sorted(groups, key=lambda name: (-len(groups[name]), name))
    kept = {
        name: groups[name]
        for name in sorted(by_size[: _MAX_GROUPS_PER_BAND - 1], key=lambda name: (name != _TOP, name))
    }
    if rest := by_size[_MAX_GROUPS_PER_BAND - 1 :]:
        kept[rest[0] if len(rest) == 1 else f"{len(rest):,} smaller groups"] = [
            path for name in rest for path in groups[name]
        ]
    return kept
