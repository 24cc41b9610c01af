"""A shell command line, split into the commands that it runs. Nothing is expanded, and no input is an error.

shlex knows nothing of here-documents or of `$(...)`, and the libraries that do are too slow to import.
"""

import re

# In characters, and in nested subshells. The rest of a command line is not read.
MAX_COMMAND, MAX_DEPTH = 100_000, 20

_PLAIN = r"""[^\s'"`\\$;&|()<>]+"""
_QUOTED = r"""[^"`\\$]+"""
_REDIRECTION = r"<<<|<<-?|&>>?|[<>][>&|]?"


def split_commands(line: str) -> list[list[str]]:
    """The words of each simple command, without quotes, comments, redirections or here-documents."""
    return _scan(line).commands


def redirections(line: str) -> list[tuple[int, str, str]]:
    """Each redirection to or from a file: how many commands end before it, its operator and its file."""
    return _scan(line).redirections


def _scan(line: str) -> "_Scanner":
    if len(line) > MAX_COMMAND:
        # The word that is cut counts as computed, so that `make deploy-docs` cannot pass for `make deploy`.
        line = f"{line[:MAX_COMMAND]}$"
    scanner = _Scanner(line.replace("\r\n", "\n"))
    scanner.read_list("", 0)
    return scanner


class _Scanner:
    def __init__(self, text: str) -> None:
        self._text, self._at = text, 0
        self._plain, self._quoted, self._redirection = map(re.compile, (_PLAIN, _QUOTED, _REDIRECTION))
        # The delimiters of the here-documents that start on the next line.
        self._delimiters: list[str] = []
        self.commands: list[list[str]] = []
        self.redirections: list[tuple[int, str, str]] = []

    def read_list(self, closer: str, depth: int) -> None:
        text, words, redirection = self._text, list[str](), ""
        if depth > MAX_DEPTH:
            self._at = len(text)
        while self._at < len(text):
            character = text[self._at]
            if text.startswith("\\\n", self._at):
                self._at += 2
            elif character == "#":
                self._skip_to("\n")
            elif found := self._redirection.match(text, self._at):
                self._at, redirection = found.end(), found[0]
            elif character in ";&|()\n" or character == closer:
                self._at += 1
                # `name()` defines a function, and `name=(a b)` a list: neither runs anything.
                is_data = character == "(" and (text.startswith(")", self._at) or text[self._at - 2 : self._at] == "=(")
                self.commands += [words] if words and not is_data else []
                words, redirection = [], ""
                if character == closer:
                    return
                if is_data:
                    self._skip_to(")")
                    self._at += 1
                elif character == "(":
                    self.read_list(")", depth + 1)
                elif character == "\n":
                    self._skip_here_documents()
            elif character.isspace():
                self._at += 1
            else:
                word = self._read_word(closer, depth)
                if redirection in ("<<", "<<-"):
                    self._delimiters.append(word)
                elif redirection in ("<", ">", ">>", ">|", "&>", "&>>"):
                    self.redirections.append((len(self.commands), redirection, word))
                elif not redirection and not (word.isdigit() and text.startswith(("<", ">"), self._at)):
                    words.append(word)
                redirection = ""
        self.commands += [words] if words else []

    def _read_word(self, closer: str, depth: int) -> str:
        text, pieces, in_quotes = self._text, [], False
        while self._at < len(text):
            start, character = self._at, text[self._at]
            if found := (self._quoted if in_quotes else self._plain).match(text, start):
                pieces.append(found[0])
                self._at = found.end()
            elif character == '"':
                in_quotes = not in_quotes
                self._at += 1
            elif character == "'":
                self._at += 1
                pieces.append(self._skip_to("'"))
                self._at += 1
            elif character == "\\":
                escaped = text[start + 1 : start + 2]
                pieces.append("\\" * (in_quotes and escaped not in '"\\$`\n') + escaped.strip("\n"))
                self._at += 2
            elif text.startswith("$((", start):
                pieces.append(self._skip_to("))"))
                self._at += 2
            elif text.startswith("$(", start) or (character == "`" and closer != "`"):
                self._at += 1 if character == "`" else 2
                self.read_list("`" if character == "`" else ")", depth + 1)
                pieces.append("$()")
            elif text.startswith("$'", start) and not in_quotes:
                quoted = re.compile(r"(?>[^'\\]|\\.)*+", re.S).match(text, start + 2)
                pieces.append(quoted[0] if quoted else "")
                self._at += len(pieces[-1]) + 3
            elif character == "$":
                pieces.append("$")
                self._at += 1
            else:
                break
        return "".join(pieces)

    def _skip_to(self, mark: str) -> str:
        start, end = self._at, self._text.find(mark, self._at)
        self._at = end if end >= 0 else len(self._text)
        return self._text[start : self._at]

    def _skip_here_documents(self) -> None:
        for delimiter in self._delimiters:
            while self._at < len(self._text):
                line = self._skip_to("\n")
                self._at += 1
                if line.strip() == delimiter:
                    break
        self._delimiters.clear()
