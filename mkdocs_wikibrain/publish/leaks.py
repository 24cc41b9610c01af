"""Looking in a built site for what only a withheld client holds, whichever plugin put it there."""

import gzip
import io
import os
import re
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from urllib.parse import unquote

import msgspec
from msgspec import Struct

from ..pages.keywords import Keywords
from ..wiki.layout import REPORT_NAME, folder_of, name_of
from ..workers.batches import in_batches
from .publication import Publication
from .text_runs import FULL_RUN, Sentence, split_lines, split_sentences, squeeze_output, squeeze_source

# Of a larger attachment, only this much is cut into runs. A whole copy is found at any size.
_MAX_TEXT = 2 * 1024 * 1024
_ENOUGH_RUNS = 3
_PAGE_ENDING = re.compile(r"(?:(?:/index|/README|/INDEX)?\.(?:md|html))?[/.]*$")
_PACKAGE = Path(__file__).parent.parent
# The starters, and the code whose words are on a site.
_OWN_TEXT = ("publish", "render", "lint", "wiki", "pages", "scaffold/starters")


class Leak(Struct, frozen=True):
    # From the site's root.
    file: str
    what: str


class _Evidence(Struct):
    """What one built file holds."""

    path: str
    digest: bytes
    # A leak that needs no weighing.
    leak: str = ""
    # Runs of withheld text, and those of them that are a whole line, cell or title.
    suspects: set[bytes] = set()
    alone: set[bytes] = set()


class LeakCheck:
    """`copies` gives the source of each public file that the build copies, and `public_texts` the theme's words."""

    def __init__(
        self, publication: Publication, copies: Mapping[str, Path], public_texts: Callable[[], Iterable[str]]
    ) -> None:
        self._publication, self._copies, self._public_texts = publication, copies, public_texts
        wiki = self._wiki = publication.source
        self._docs_dir = wiki.project.docs_dir
        paths = sorted({*wiki.files, *wiki.attachments, *wiki.left_out})
        self._public = [path for path in paths if not self._is_withheld(path)]
        self._by_size: dict[int, list[str]] = defaultdict(list)
        self._sentences: dict[str, set[Sentence]] = {}
        self._holders: dict[bytes, list[tuple[str, Sentence]]] = defaultdict(list)
        for path in filter(self._is_withheld, paths):
            self._add_withheld(path)
        self._runs = list(self._holders)
        self._automaton = Keywords(self._runs)
        names = "|".join(map(re.escape, publication.withheld))
        self._path = re.compile(rf"/(?:{names})/[\w./-]*")

    def _is_withheld(self, path: str) -> bool:
        place = self._wiki.place(path)
        return place.roster or place.client in self._publication.withheld

    def _add_withheld(self, path: str) -> None:
        data = _read(self._docs_dir / path)
        if data.strip() and path not in self._wiki.files:
            self._by_size[len(data)].append(path)
        # A report is in the linter's words, which the health view uses too.
        if name_of(path) != REPORT_NAME:
            self._sentences[path] = set(split_sentences(_text(data[:_MAX_TEXT])))
            for sentence in self._sentences[path]:
                for run in sentence.runs:
                    self._holders[run].append((path, sentence))

    def clear(self, site_dir: Path) -> dict[str, bytes]:
        """The digest of each file that an unfinished site has so far, or of none if there may be a leak."""
        files = self._scan(site_dir, {}, skip_repeats=True)
        return {} if self._may_leak(files) else {file.path: file.digest for file in files}

    def find(self, site_dir: Path, cleared: Mapping[str, bytes] | None = None) -> list[Leak]:
        """A file that is as it was when it was cleared is passed over."""
        # Most lines of a site are its theme's, over and over. They are read again only to name every file.
        if not self._may_leak(self._scan(site_dir, cleared or {}, skip_repeats=True)):
            return []
        return self._judge(self._scan(site_dir, {}, skip_repeats=False))

    def _scan(self, site_dir: Path, cleared: Mapping[str, bytes], skip_repeats: bool) -> list[_Evidence]:
        # Each core keeps its own record of the lines that it has read.
        read: set[bytes] = set()
        seen = split_lines("\n".join(self._published_pages).encode(errors="ignore")) - {b""}

        def read_new_lines(content: bytes) -> str:
            # A theme's lines are mostly blank, so there are far fewer pieces that end in a tag.
            *pieces, last = _as_utf8(content).split(b">\n")
            unread = set(pieces) - read
            lines = split_lines(b">\n".join([*unread, last])) - seen
            if skip_repeats:
                read.update(unread)
                seen.update(lines)
            return b"\n".join(lines).decode(errors="ignore")

        def examine(paths: Sequence[str]) -> list[_Evidence]:
            files = []
            for path in paths:
                data = _read(f"{site_dir}/{path}")
                if (digest := sha256(data).digest()) != cleared.get(path):
                    files.append(self._examine(_Evidence(path, digest), data, read_new_lines))
            return files

        batches = in_batches("Checking the site", examine, list(_files_in(site_dir)))
        return [each for batch in batches for each in batch]

    def _examine(self, evidence: _Evidence, data: bytes, read_new_lines: Callable[[bytes], str]) -> _Evidence:
        path = evidence.path
        if self._wiki.place(path).client in self._publication.withheld or self._withheld_path(f"/{path}"):
            evidence.leak = "is in the folder of a withheld client"
            return evidence
        if path in self._copies and data == _read(self._copies[path]):
            return evidence
        for content in _unpack(data):
            text = read_new_lines(content)
            if original := self._original(content):
                evidence.leak = f"is a copy of {original}"
            elif not evidence.leak and (named := self._withheld_path(text)):
                evidence.leak = f"holds the path {named}"
            if found := _matches(self._automaton, self._runs, squeezed := squeeze_output(text)):
                evidence.suspects |= found
                evidence.alone |= found.intersection(squeezed.split(b"\n"))
        return evidence

    def _may_leak(self, files: list[_Evidence]) -> bool:
        """A repeated line was counted only for the first file that has it, so the files are judged as one."""
        suspects = {run for file in files for run in file.suspects}
        alone = {run for file in files for run in file.alone}
        return any(file.leak for file in files) or bool(self._judge([_Evidence("", b"", "", suspects, alone)]))

    def _judge(self, files: list[_Evidence]) -> list[Leak]:
        copied = [(file, self._copied(file.suspects)) for file in files if file.suspects]
        runs = {run for file, each in copied for _, sentence in each for run in sentence.runs & file.suspects}
        sources: dict[str, str] = {}
        # Each step reads more of what is public. An honest site is usually cleared by the first.
        for private in self._private(runs):
            sources = {
                file.path: source
                for file, sentences in copied
                if (source := self._find_source(sentences, file.suspects, private & file.suspects, file.alone))
            }
            if not sources:
                break
        leaks = {path: f"holds text of {source}" for path, source in sources.items()}
        leaks |= {file.path: file.leak for file in files if file.leak}
        return [Leak(path, what) for path, what in sorted(leaks.items())]

    def _original(self, data: bytes) -> str | None:
        """The withheld file that has these bytes, unless a public one has them too."""
        same = (path for path in self._by_size.get(len(data), ()) if _read(self._docs_dir / path) == data)
        if (original := next(same, None)) is None:
            return None
        public = (*self._copies.values(), *(self._docs_dir / path for path in self._public))
        is_public = any(file.is_file() and file.stat().st_size == len(data) and _read(file) == data for file in public)
        return None if is_public else original

    def _withheld_path(self, text: str) -> str | None:
        """A path into a withheld client's folder that no published page spells out, or has in its own path."""
        folder = self._wiki.settings.folders.clients
        text = unquote(text) if folder.lower() in text.lower() or not folder.isascii() else ""
        for found in self._path.finditer(text):
            before = text[max(0, found.start() - len(folder) - 1) : found.start()]
            is_client = re.fullmatch(rf"[^\w-]?{re.escape(folder)}", before, re.I)
            if is_client and _PAGE_ENDING.sub("", folder + found[0], count=1).lower() not in self._written:
                return folder + found[0]
        return None

    @cached_property
    def _written(self) -> str:
        return unquote("\n".join(self._published_pages)).lower()

    @cached_property
    def _published_pages(self) -> list[str]:
        """Their paths, and the text of each."""
        return [
            "\n".join(self._public),
            *(self._wiki.store.text(path) for path in self._public if path in self._wiki.files),
        ]

    def _other_public_texts(self) -> Iterator[str]:
        wiki, project = self._wiki, self._wiki.project
        yield msgspec.json.encode(wiki.settings).decode()
        files = [self._docs_dir / path for path in self._public if path not in wiki.files]
        # What published pages include from outside the docs folder, such as a README.
        for path in (path for path in self._public if path in wiki.files):
            for _, name in wiki.files[path].body.includes:
                named = (base / name.partition(":")[0] for base in (project.root, self._docs_dir / folder_of(path)))
                files += [file for file in named if not Path(os.path.realpath(file)).is_relative_to(self._docs_dir)]
        yield from (_text(_read(file)) for file in files if not self._original(_read(file)))
        yield from texts_in(_PACKAGE / folder for folder in _OWN_TEXT)
        yield from self._public_texts()

    def _copied(self, found: set[bytes]) -> set[tuple[str, Sentence]]:
        """The withheld sentences that a file holds whole, or at length. One run alone is often chance."""
        counts = Counter(holder for run in found for holder in self._holders[run])
        return {holder for holder, count in counts.items() if count >= min(len(holder[1].runs), _ENOUGH_RUNS)}

    def _private(self, runs: set[bytes]) -> Iterator[set[bytes]]:
        """Yield the runs that remain after each wider search of public text. The last set is in nothing public."""
        likeliest = (next(squeeze_source(text)) for text in self._published_pages)
        every = (each for text in self._published_pages for each in squeeze_source(text))
        others = (each for text in self._other_public_texts() for each in squeeze_source(text))
        for readings in (likeliest, every, others):
            listed = list(runs)
            automaton = Keywords(listed)
            while runs and (reading := next(readings, None)) is not None:
                runs -= _matches(automaton, listed, reading)
            yield runs

    def _find_source(
        self, copied: set[tuple[str, Sentence]], found: set[bytes], private: set[bytes], alone: set[bytes]
    ) -> str | None:
        """A few short phrases may be chance, unless they are all that a page says, or one is unusual and alone."""
        lengths, counts = Counter[str](), Counter(path for path, _ in copied)
        for path, sentence in copied:
            # Where a sentence is found only in part, most of that part may be shared and one run chance.
            if len(private & sentence.runs) >= (1 if sentence.runs <= found else 2):
                is_conclusive = sentence.length >= FULL_RUN or (sentence.runs <= alone and sentence.is_distinctive())
                lengths[path] += max(sentence.length, FULL_RUN) if is_conclusive else sentence.length // 2
        for path in sorted(lengths, key=lambda path: (-lengths[path], path)):
            if lengths[path] >= FULL_RUN or counts[path] == len(self._sentences[path]):
                return path
        return None


def texts_in(folders: Iterable[Path]) -> Iterator[str]:
    return (_text(_read(folder / path)) for folder in folders for path in _files_in(folder))


def _matches(automaton: Keywords[bytes], runs: list[bytes], text: bytes) -> set[bytes]:
    return {runs[index] for index, _, _ in automaton.find(text)}


def _files_in(folder: Path) -> Iterator[str]:
    for location, folders, names in os.walk(folder, followlinks=True):
        # Last come folders such as a theme's .icons, which are large and seldom needed.
        folders[:] = sorted((name for name in folders if name not in (".git", "__pycache__")), reverse=True)
        prefix = f"{location}/"[len(str(folder)) + 1 :].replace(os.sep, "/")
        yield from (prefix + name for name in names)


def _read(file: Path | str) -> bytes:
    if not os.path.isfile(file):
        return b""
    try:
        with open(file, "rb", buffering=0) as stream:
            return stream.readall()
    except OSError:
        return b""


def _as_utf8(data: bytes) -> bytes:
    """Empty for a file that is not text."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return data.decode("utf-16", errors="ignore").encode()
    return b"" if b"\0" in data[:1024] else data


def _text(data: bytes) -> str:
    return _as_utf8(data).decode("utf-8-sig", errors="ignore")


def _unpack(data: bytes) -> Iterator[bytes]:
    """A file's bytes and, for an archive, those of what it holds."""
    yield data
    try:
        if data.startswith(b"\x1f\x8b"):
            # A tar file is its members between runs of NUL.
            unzipped = gzip.decompress(data)
            yield from (unzipped, unzipped.replace(b"\0", b"\n")) if b"\0" in unzipped else (unzipped,)
        elif data.startswith(b"PK\x03\x04"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                yield "\n".join(archive.namelist()).encode()
                yield from map(archive.read, archive.namelist())
    except (OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile):
        return  # damaged or encrypted
