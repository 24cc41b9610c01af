"""The signature of an error: what stays the same wherever it recurs."""

import re

from .phrases import strip_escape_codes
from .programs import changes_state, main_calls
from .shell import split_commands

# In characters: of an output, half from each end, and of one line. The rest is not read.
MAX_OUTPUT, MAX_LINE = 40_000, 400
MAX_SIGNATURES, MAX_PHRASE = 10, 100

# The call was stopped, or what failed is the work in hand.
_NO_LESSON = (
    r"(?m)\btool[ _]use|Permission to use |\bPreToolUse\b|^Source: \S+\.md$|\[Request interrupted"
    r"|(?:rejected|cancell?ed|aborted) by (?:the )?user"
    r"|^CONFLICT \(|[Cc]ould not apply |would be overwritten by|[Uu]nmerged (?:files|paths)|nothing to commit"
)
_FAILED_TEST = (
    r"(?m)^[ \t]*(?:--- FAIL|FAIL(?:ED)?\b|not ok \d|panic: |Failures:|test result: FAILED|Tests?:.* failed|\d+ failing"
    r"|=+ (?:FAILURES|ERRORS) =|E   )|AssertionError|\b\d+ failed\b|Tests run:.{0,60}(?:Failures|Errors): [1-9]"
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
# Paths and addresses, ids, numbers, and the names of branches.
_VARIABLE = (
    r"""[^\s'"`(\[]*[/\\@][^\s'"`)\]]*|(?<![\w-])[\w-]*\.[a-z]\w{0,4}\b(?!\.\w)|\b(?=[\w-]*\d)[0-9a-f][0-9a-f-]{6,}\b"""
    r"|(?<![\w-])(?:[\w-]+[-_])?v?\d[\w.:-]*|\b(?=[A-Za-z]*\d)\w{12,}|REDACTED\w*"
    r"|(?<=current branch )(?!is\b)\S+|(?<=[Bb]ranch ')[^'\s]+"
)
# A file that is not there is a slip, unless the command has a form that finds it.
_MISSING_FILE = r"(?i)no such file|ENOENT|did not match any file"
# Lines that a program logs as it goes, what a test expected, and make's note of which target failed.
_NO_CAUSE = r"(?i:^(?:warn|hint|note|\$ )|assert)|\b(?:WARN|WARNING|INFO|DEBUG)\b|\] Error \d"
# Who is speaking: a shell, a task runner's label, or the host.
_PREFIX = r"^(?:\[[\w:. -]+\] |\(eval\):(?:\d+:)? ?|(?:\S*/)?(?:ba|z|da)?sh:(?: line)?(?: ?\d+:)? |Output: |E  +)+"
# How programs word their own errors, unlike the code or prose that they print.
_OWN_ERROR = (
    r"(?:[\w./-]+: )?(?:(?i:error|fatal)(?:\[\w+\])?:|[\w.]+(?:Error|Exception): |npm (?:ERR!|error) |command not found"
    r"|(?i:unknown|unrecognized|invalid|illegal) (?:\w+ )?(?:flag|option|command|switch|argument)|no matches found"
    r"|failed to |No module named )"
)
# With only these words, a message says that something failed and not what.
_GENERAL_WORDS = """a an and at be by cannot code command completed could directory does err error errors exception
    execution exist exit exited failed failure fatal file find for found has http in information is issues job line
    make more no non not npm occurred of on open or out path process read recipe request returned run script see
    something stat status such target task the timed to unable unknown verbose was went with wrong zero build elifecycle
    access remove received unexpected message internal server bad gateway occured please try again"""


class Signature:
    """`key` is the same wherever the error recurs. `phrase` is literal text that each occurrence holds.

    `kind` is "lint" for a linter's rule; "work" for an error from a test or a compiler, or a missing file, which is a
    lesson only if another command avoids it; and otherwise "error".
    """

    def __init__(self, kind: str, key: str, phrase: str, line: str) -> None:
        self.kind, self.key, self.phrase, self.line = kind, key, phrase, line


def error_signatures(output: str) -> list[Signature]:
    """One for each lint rule that is broken, or else one for the error. None if nothing specific went wrong."""
    if len(output) > MAX_OUTPUT:
        output = f"{output[: MAX_OUTPUT // 2]}\n{output[-MAX_OUTPUT // 2 :]}"
    output = strip_escape_codes(output)
    if re.search(_NO_LESSON, output):
        return []
    lines = [re.sub(_PREFIX, "", each.strip()[:MAX_LINE]) for each in output.splitlines()]
    is_test = bool(re.search(_FAILED_TEST, output))
    if findings := _read_lint_findings([] if is_test else lines):
        return findings
    kind = "work" if is_test or re.search(_COMPILER, output) else "error"
    # Python names the error last. Elsewhere the first complaint is the cause, and usage follows it.
    for line in reversed(lines) if "Traceback (most recent" in output else lines:
        if re.match(r"(?i)usage:|flags:|options:", line):
            break
        is_aside = re.search(_NO_CAUSE, line) or re.match(_PLACE, line) or re.match(_FAILED_TEST, line)
        if re.search(_COMPLAINT, line) and not is_aside and (signature := _make_signature(kind, line)):
            return [signature]
    return []


def hides_failure(command: str, output: str) -> bool:
    """Whether a command line that ended with 0 failed all the same, as `make lint | tail` and `make || true` may."""
    if len(command) > MAX_OUTPUT or not re.search(r"[|;\n]", command) or len(split_commands(command)) < 2:
        return False
    calls = main_calls(command)
    is_attempt = any(map(changes_state, calls))
    # A command that only looks may be showing a log, unless it complains at once of one of its own options.
    options = {word for words in calls for word in words if word.startswith("-")}
    for each in error_signatures(output if is_attempt else output[:MAX_LINE].strip().partition("\n")[0])[:1]:
        is_error = each.kind == "lint" or re.match(_OWN_ERROR, each.line)
        return bool(is_error and (is_attempt or options & named_words(each.line)))
    return False


def _make_signature(kind: str, line: str) -> Signature | None:
    pieces = re.split(_VARIABLE, line)
    words = re.findall(r"-{0,2}[^\W\d][\w-]*", " ".join(pieces).lower())
    # The name of the program that speaks does not make its message specific.
    said = words[1:] if re.match(r"[a-z][\w-]*:(?! command not found)", line) else words
    # A trigger is written between backticks, and a site's templates would read braces.
    phrase = max((each for piece in pieces for each in re.split("[`{}]", piece)), key=len)[:MAX_PHRASE]
    phrase = phrase.strip("([ \t:,.;" + "".join(quote for quote in "'\"" if phrase.count(quote) % 2))
    if len(re.findall(r"\w+", " ".join(words))) < 3 or " " not in phrase or set(said) <= set(_GENERAL_WORDS.split()):
        return None
    return Signature("work" if re.search(_MISSING_FILE, line) else kind, " ".join(words), phrase, line)


def _read_lint_findings(lines: list[str]) -> list[Signature]:
    found: dict[str, Signature] = {}
    for line in lines:
        finding = next(filter(None, (re.match(each, line) for each in _FINDINGS)), None)
        if finding and not re.search(_UNFINISHED, rule := finding["rule"]):
            found.setdefault(rule, Signature("lint", rule, finding["phrase"], finding["message"]))
    return list(found.values())[:MAX_SIGNATURES]


def named_words(error: str) -> set[str]:
    """The words of an error. Programs often name an option without its dashes: "illegal option -- A"."""
    error = error[:MAX_OUTPUT]
    bare = re.findall(r"(?i)\b(?:option|switch|flag):? (?:-- )?[`'\"]?(\w[\w-]*)", error)
    words = {each.strip(":.") for each in re.findall(r"[\w.:/-]+", error)}
    return words | {dashes + each for each in bare for dashes in ("-", "--")}


def has_variable(text: str) -> bool:
    return bool(re.search(_VARIABLE, text))


def without_variables(text: str) -> str:
    """The text with an ellipsis for each path, id and number."""
    return re.sub(_VARIABLE, "…", text)
