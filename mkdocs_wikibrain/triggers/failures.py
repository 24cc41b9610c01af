"""The signature of an error, and how a command that then worked differs from the one that failed."""

import re

from .commands import read_calls
from .shell import split_commands

# In characters: of an output, half from each end, and of one line. The rest is not read.
MAX_OUTPUT, MAX_LINE = 40_000, 400
MAX_SIGNATURES, MAX_PHRASE = 10, 100

# The call was stopped, or what failed is the work in hand.
_NO_LESSON = (
    r"(?m)<tool_use_error>|doesn't want to proceed|\[Request interrupted"
    r"|(?:rejected|cancell?ed|aborted) by (?:the )?user"
    r"|^CONFLICT \(|[Cc]ould not apply |would be overwritten by|[Uu]nmerged (?:files|paths)|nothing to commit"
)
_FAILED_TEST = (
    r"(?m)^\s*(?:--- FAIL|FAIL(?:ED)?\b|not ok \d|panic: |Failures:|test result: FAILED|Tests?:.* failed|\d+ failing"
    r"|=+ (?:FAILURES|ERRORS) =|E   )|AssertionError|\b\d+ failed\b|Tests run:.*(?:Failures|Errors): [1-9]"
)
_COMPILER = (
    r"(?m)^\S+\.\w+(?::\d+(?::\d+)?:|\(\d+,\d+\):|:\[\d+,\d+\]) |\berror(?:\[E\d+\]| (?:TS|CS)\d+)|could not compile"
    r"|\b(?:Syntax|Indentation|Name|Reference|Type|Attribute|Key|Index|UnboundLocal)Error\b|COMPILATION ERROR"
)
# A linter's finding, in the usual formats. Each names a rule, and a phrase that every finding of that rule holds.
_PLACE = r"\S+\.\w+:\d+(?::\d+)?:? "
_FINDINGS = (
    rf"{_PLACE}(?P<message>(?P<phrase>(?P<rule>[A-Z]+\d+|[a-z]+(?:-[a-z]+|[A-Z][a-z]+)+):) .*) \([a-z]\w+\)$",
    rf"{_PLACE}(?!error:|note:)(?P<message>.*) (?P<phrase>\((?P<rule>[a-z][\w-]+)\))$",
    rf"{_PLACE}(?:warning: |note: )?(?P<message>.*) (?P<phrase>\[(?P<rule>SC\d+|-W[\w=,-]+)\])$",
    rf"{_PLACE}(?:[CWE]: (?:\[\w+\] )?)?(?P<phrase>(?P<rule>[A-Z]+\d{{3,4}}|[A-Z]\w+/\w+)):? (?P<message>.*)",
    r"(?P<phrase>(?P<rule>[A-Z]{1,5}\d{3,4})) (?:\[\*\] )?(?P<message>[A-Z`].*)",
    r"\d+:\d+ +error +(?P<message>.*?)  +(?P<phrase>(?P<rule>[@\w/-]+))$",
)
# Rules that only say that the code does not compile yet, or is not finished.
_UNFINISHED = r"(?i)typecheck|unused|undef|syntax|ineffassign|^(?:F401|F841|F821|E999|E0\d+|E11\d+)$"
_COMPLAINT = (
    r"(?i)error\b|exception\b|\b(?:fatal|err!|failed|cannot|can't|couldn't|could not|unable|unknown|unrecogni[sz]ed"
    r"|invalid|illegal|unsupported|unexpected|denied|refused|rejected|forbidden|missing|required?s?|must|expired"
    r"|not (?:found|set|a|an|allowed|permitted|supported|installed|running|defined)|no (?:such|module|\w+ found)"
    r"|does not|doesn't|already|deprecated|exceeded|too (?:many|large|long))\b"
)
# Paths and addresses, ids, and numbers.
_VARIABLE = (
    r"""[^\s'"`(\[]*[/\\@][^\s'"`)\]]*|(?<![\w-])[\w-]*\.[a-z]\w{0,4}\b(?!\.\w)|\b(?=[\w-]*\d)[0-9a-f][0-9a-f-]{6,}\b"""
    r"|(?<![\w-])(?:[\w-]+[-_])?v?\d[\w.:-]*|\b(?=[A-Za-z]*\d)\w{12,}|\[REDACTED[^\]]*\]"
)
# Who is speaking: a shell, a task runner's label, or the host.
_PREFIX = r"^(?:\[[\w:. -]+\] |\(eval\):(?:\d+:)? ?|(?:\S*/)?(?:ba|z|da)?sh:(?: line)?(?: ?\d+:)? |Output: |E  +)+"
# With only these words, a message says that something failed and not what.
_GENERAL_WORDS = """a an and at be by cannot code command completed could directory does err error errors exception
    execution exist exit exited failed failure fatal file find for found has http in information is issues job line
    make more no non not npm occurred of on open or out path process read recipe request returned run script see
    something stat status such target task the timed to unable unknown verbose was went with wrong zero build elifecycle
    cd ls cat wc rm cp mv grep head tail sed access remove"""


class Signature:
    """`key` is the same wherever the error recurs. `phrase` is literal text that each occurrence holds.

    `kind` is "lint" for a linter's rule; "work" for an error from a test or a compiler, which is a lesson only if
    another form of the command avoids it; and otherwise "error".
    """

    def __init__(self, kind: str, key: str, phrase: str, line: str) -> None:
        self.kind, self.key, self.phrase, self.line = kind, key, phrase, line


def error_signatures(output: str) -> list[Signature]:
    """One for each lint rule that is broken, or else one for the error. None if nothing specific went wrong."""
    if len(output) > MAX_OUTPUT:
        output = f"{output[: MAX_OUTPUT // 2]}\n{output[-MAX_OUTPUT // 2 :]}"
    output = re.sub(r"\x1b\[[0-?]*[ -/]*[@-~]", "", output)
    if re.search(_NO_LESSON, output):
        return []
    lines = [re.sub(_PREFIX, "", each.strip()[:MAX_LINE]) for each in output.splitlines()]
    is_test = bool(re.search(_FAILED_TEST, output))
    if findings := _lint_findings([] if is_test else lines):
        return findings
    kind = "work" if is_test or re.search(_COMPILER, output) else "error"
    # Python names the error last. Elsewhere the first complaint is the cause, and usage follows it.
    for line in reversed(lines) if "Traceback (most recent" in output else lines:
        if re.match(r"(?i)usage:|flags:|options:", line):
            break
        if re.search(_COMPLAINT, line) and not re.match(rf"(?i)warn|hint|note|\$ |{_PLACE}|{_FAILED_TEST[4:]}", line):
            pieces = [each.strip(" \t:,.;") for each in re.split(_VARIABLE, line)]
            words = re.findall(r"-{0,2}[^\W\d][\w-]*", " ".join(pieces).lower())
            # A trigger is written between backticks, and a site's templates would read braces.
            literals = (each.strip("([ :,.;'\"") for piece in pieces for each in re.split("[`{}]", piece))
            phrase = max(literals, key=len)[:MAX_PHRASE].strip()
            if len(words) > 2 and " " in phrase and not set(words) <= set(_GENERAL_WORDS.split()):
                return [Signature(kind, " ".join(words), phrase, line)]
    return []


def _lint_findings(lines: list[str]) -> list[Signature]:
    found: dict[str, Signature] = {}
    for line in lines:
        finding = next(filter(None, (re.match(each, line) for each in _FINDINGS)), None)
        if finding and not re.search(_UNFINISHED, rule := finding["rule"]):
            found.setdefault(rule, Signature("lint", rule, finding["phrase"], finding["message"]))
    return list(found.values())[:MAX_SIGNATURES]


def without_variables(text: str) -> str:
    """The text with an ellipsis for each path, id and number."""
    return re.sub(_VARIABLE, "…", text)


class Correction:
    """The words of a call that failed and of its form that worked, with what was `removed` and `added`.

    Paths, ids and numbers are no part of the change. Quoting an argument adds the word `"…"`.
    """

    def __init__(self, failed: list[str], worked: list[str], removed: list[str], added: list[str]) -> None:
        self.failed, self.worked, self.removed, self.added = failed, worked, removed, added


def is_another_form(failed: str, command: str, error: str = "") -> bool:
    """Whether `command` does what `failed` tried, in other words. A plain retry, or another file, is not."""
    return find_correction(failed, command, error) is not None


def find_correction(failed: str, command: str, error: str = "") -> Correction | None:
    """With the `error`, only a change to what it names counts, if it names a word of the command."""
    if len(failed) + len(command) > MAX_OUTPUT or failed == command:
        return None
    before, after = main_calls(failed), main_calls(command)
    named = set(re.findall(r"[\w.:/?=&*-]*[\w*]", error[:MAX_OUTPUT]))
    for old in before:
        if old in after:
            if any(_is_newly_quoted(word, failed, command) for word in old):
                return Correction(old, old, [], ['"…"'])
            continue
        for new in (each for each in after if each not in before):
            removed, added = _difference(old, new), _difference(new, old)
            blamed = [each for each in _difference(old, []) if each.startswith("-") and each in named]
            is_addressed = not blamed or len(blamed) > 1 or blamed[0] in removed
            if 0 < len(removed) + len(added) <= 5 and is_addressed and _has_same_purpose(old, new, named):
                return Correction(old, new, removed, added)
    return None


def main_calls(line: str) -> list[list[str]]:
    """Without the commands that only move about, or shape another's output."""
    aside = ("cd", "echo", "head", "tail", "cat", "wc", "true", "tee", "pwd", "ls", "printf")
    return [words for words in split_commands(line)[:20] if words[0] not in aside and len(words) <= 60]


def _is_newly_quoted(word: str, failed: str, command: str) -> bool:
    def is_quoted(line: str) -> bool:
        return f'"{word}"' in line or f"'{word}'" in line

    return any(each in word for each in "?*[&") and is_quoted(command) and not is_quoted(failed)


def _difference(words: list[str], others: list[str]) -> list[str]:
    def names(each: list[str]) -> list[str]:
        stems = (re.sub(r"(?s)=.*", "", word).removeprefix("./") for word in each)
        return [stem for at, stem in enumerate(stems) if re.fullmatch(r"-{0,2}[A-Za-z][\w:-]{0,40}", stem) and (
            stem.startswith("-") or not at or not re.search(_VARIABLE, stem)
        )]  # fmt: skip

    return [each for each in dict.fromkeys(names(words)) if each not in names(others)]


def _has_same_purpose(old: list[str], new: list[str], named: set[str]) -> bool:
    was, now = command_name(old), command_name(new)
    operands = [[each for each in words[1:] if not each.startswith("-")] for words in (old, new)]
    if was == now:
        # With the same options, other operands are another job, unless the error names the one that went.
        options = [each for each in (*_difference(old, new), *_difference(new, old)) if each not in operands[0]]
        kept = set(operands[0]) <= set(operands[1]) or any(each in named for each in _difference(old, new))
        return kept and (
            any(each.startswith("-") or f"{each}=" in " ".join(new) for each in options) or old[0] != new[0]
        )
    # Run through something else: `pytest` as `uv run pytest`.
    if len(new) > len(old) and new[-len(old) :] == old:
        return True
    # One word is replaced, and the rest is as it was: `python x.py` as `python3 x.py`.
    changed = [(a, b) for a, b in zip(old, new, strict=False) if a != b]
    if len(old) != len(new) or len(changed) != 1:
        return False
    return changed[0][0] in named or (not named and len(old) > 1 and old[0] != new[0])


def command_name(words: list[str]) -> list[str]:
    """The program and its subcommands, behind any variables and wrappers: `gh pr diff`."""
    calls = read_calls(" ".join(each if re.fullmatch(r"[\w./:=-]+", each) else "0" for each in words))
    inner = calls[-1][1] if calls else words
    name = [inner[0].rpartition("/")[2]]
    for word in inner[1:3]:
        if not re.fullmatch(r"[a-z][a-z:_-]*", word):
            break
        name.append(word)
    return name
