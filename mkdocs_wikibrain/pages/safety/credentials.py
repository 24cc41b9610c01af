"""Finding passwords by what stands before them, however plain they look.

This has too many false positives for lint. It is for imported text, where redacting too much is the safer error.
"""

import re
from collections.abc import Iterator

from .secrets import Secret

_KIND = "password or key"
_PASSWORD = r"pass(?:word|wd|phrase|code|wort)|pwd|secret|credentials?"
_KEY = r"(?:api|access|secret|private|license|signing|encryption|master|account|app)[ _-]?key"
# These are also ordinary words of a parser's or a test's, so a plain word after them is not enough.
_LOOSE = r"token|(?<![a-z])(?:pass|pw|pin)"
_NAME = rf"(?:(?P<strong>{_PASSWORD}|{_KEY})|{_LOOSE})(?:_?(?:prod|production|staging|dev|base|value|\d))?"
_VALUE = r"""(?:\\?(?P<quote>["'`])(?P<quoted>(?:\\[^"'\n]|(?!(?P=quote))[^\\\n]){1,200})\\?(?P=quote)
    |[“‘](?P<curled>[^”’\n]{1,200})[”’]
    |(?P<bare>(?>(?![;,&]\w[\w ]{0,20}=|\\n)[^\s"'`<>|，。]){1,200}+))"""
_ASSIGNED = re.compile(
    rf"""(?P<name>{_NAME})(?:\\?["'`]\]?|\*\*)?
    (?P<sign>[ \t]{{0,8}}(?::=|=>|=(?!=)|:(?!:)|：)(?:\*\*(?=[ \t]))?[ \t]{{0,8}}
      |[ ](?:for[ ](?:[\w.-]{{1,30}}[ ]){{1,3}})?(?:is|was|to):?[ ](?:now[ ])?
      |[ ]{{1,30}}\|[ ]{{1,8}}
      |[ ])(?:\*\*)?{_VALUE}""",
    re.I | re.X,
)
# (text that must be present, in lower case; pattern). The secret is the last group.
_IN_SYNTAX = tuple(
    (needle, re.compile(pattern))
    for needle, pattern in (
        ("identified", r"(?i)identified (?:with \w{1,30} )?by '([^'\n]{1,200})'"),
        ("</", rf"(?i)(?:{_PASSWORD}|{_KEY})>([^<\s]{{1,200}})</"),
        ("authorization", r"(?i)authorization[\"']?: ?[\"']?(?:basic|token|bearer) ([\w.~+/-]{8,2000}=*)"),
        ("curl", r"curl\b[^\n]{0,300}? (?:-u ?|--user[ =])[\"']?[^\s:]{1,100}:([^\s\"'`]{1,200})"),
        ("mysql", r"mysql\w{0,8} (?:[^\n]{0,200}? )?-p[\"']?([^\s\"'`]{3,200})"),
        ("sshpass", r"sshpass -p ?[\"']?([^\s\"'`]{1,200})"),
        ("redis-cli", r"redis-cli (?:[^\n]{0,200}? )?-a [\"']?([^\s\"'`]{1,200})"),
    )
)
# What stands for a password, or describes one.
_STAND_IN = re.compile(
    r"""\$[A-Z_]\w*$(?<![a-z])|\$[a-z_.:]+$|[$%#]?[<{(\[]|%\w+%?$|[!*&][A-Za-z_]+$|\W*$|-|~?\.{0,2}/|\w+://|[\d.,]{1,3}$
    |(?i:.*(?:redacted|example|placeholder|x{4}|\*{3}|\.{3}|…)|your|arn:
      |(?:my|the|new|old|db|user|some)?[ _-]?(?:pass(?:word)?|pwd|secret|token|key|value)$
      |(?:true|false|yes|no|on|off|none|null|nil|undefined|empty|blank|unset|default|required|optional|hidden|same
        |str|string|text|bytes|int|integer|number|bool|boolean|object|any|secretstr|varchar|include|omit|same-origin
        |enabled|disabled|unknown|missing|invalid|expired|changed|rotated|unchanged|n/a|tbd|todo|ok|read|write)$)""",
    re.X,
)
# A place in a list of results, or a request's id; or a part of a longer name, as in an ARN.
_NO_CREDENTIAL = re.compile(r"(?i)(?:(?:next|page|starting|ward|block|client|continuation|sync)[_-]?token|:\w*secret)$")
# A call, an attribute, or the name of a variable that holds the password.
_CODE = re.compile(r"[\w.:]+[(\[]|[A-Za-z_]\w*(?:\.[A-Za-z_]+)+$|[A-Za-z]+(?:_[A-Za-z]+)+$|[a-z]+(?:[A-Z][a-z]+)+$")
_VARIABLE = re.compile(r"(?i)[a-z_.]*(?:password|secret|token|key|credentials?)$|(?-i:[A-Z]+(?:_[A-Z]+)+$)")
# Letters with a digit or a sign among them, unlike a word; but not `base64`, `SHA-256` or `32-byte`.
_MIXED = re.compile(r"(?=.{6})(?=.*[^\W\d_])(?=.*(?:\d|[!@#$%^&*+]\w))|\d{6,}$")
_TERM = re.compile(r"(?i)(?:base|sha|md|aes|utf|rsa|oauth|pbkdf|argon|[hre]s|v|iso|rfc)-?\d|\d+-?[a-z]+(?:-[a-z]+)*$")
_GRANTS_ACCESS = re.compile(r"(?i)(?:access|auth|api|refresh|bearer|session|bot)[_-]?token|_pass")
_ENDS_LINE = re.compile(r"[\"'`*]{0,3}[ \t]*(?:$|[#|]|\\n)", re.M)


def find_credentials(text: str) -> Iterator[Secret]:
    position = 0
    while match := _ASSIGNED.search(text, position):
        position = match.end("sign")
        if span := _find_password(match):
            position = span[1]
            yield Secret(_KIND, *span)
    lowered = text.lower()
    for needle, pattern in _IN_SYNTAX:
        for match in pattern.finditer(text) if needle in lowered else ():
            if not _STAND_IN.match(match[1]) and not (
                needle == "authorization" and match[1].lower() == "authentication"
            ):
                yield Secret(_KIND, *match.span(1))


def _find_password(match: re.Match[str]) -> tuple[int, int] | None:
    group = next(name for name in ("quoted", "curled", "bare") if match[name])
    value = match[group].rstrip(".,;:)}*\\") if group == "bare" else match[group]
    if _STAND_IN.match(match[group]) or _STAND_IN.match(value) or _VARIABLE.fullmatch(value):
        return None
    if _NO_CREDENTIAL.search(match.string, max(0, match.start() - 30), match.end("name")):
        return None
    is_password = _is_bare_password(match, value) if group == "bare" else _is_quoted_password(match, value)
    return (match.start(group), match.start(group) + len(value)) if is_password else None


def _is_mixed(value: str) -> bool:
    return bool(_MIXED.match(value)) and " " not in value and not _TERM.match(value)


def _find_word_before(match: re.Match[str]) -> str:
    """The whole name of which the match has the end, such as `DB_PASSWORD` or `--password`."""
    return re.split(r"[^\w-]", match.string[max(0, match.start() - 40) : match.end("name")])[-1]


def _is_quoted_password(match: re.Match[str], value: str) -> bool:
    sign, name = match["sign"].strip(" \t*"), _find_word_before(match)
    # The quotes may close one string or code span and open the next, and so enclose no password.
    if value != value.strip() or (value.count(" ") > 1 and (value[0].isupper() or not match["strong"])):
        return False
    if sign in (":", "：", "=", ":=", "=>"):
        return bool(match["strong"]) or name.isupper() or bool(_GRANTS_ACCESS.search(name)) or _is_mixed(value)
    is_said = name.startswith("--") or name == "PASSWORD" or ("pass" in name.lower() and sign.endswith(("is", "was")))
    return (is_said and bool(match["strong"])) or (_is_mixed(value) and (bool(sign) or "password" in name.lower()))


def _is_bare_password(match: re.Match[str], value: str) -> bool:
    sign, name = match["sign"].strip(" \t*"), _find_word_before(match)
    is_variable = match["sign"] == "=" and name.isupper()
    if (_CODE.match(value) and not (is_variable and "(" not in value and "." not in value)) or "](" in value:
        return False
    if not sign:
        if match.end("name") != match.start("sign"):
            return False
        is_flag = name.startswith("--") and "pass" in name and bool(_ENDS_LINE.match(match.string, match.end()))
        return is_flag or (_is_mixed(value) and (name.startswith("--") or name.lower() == "password"))
    if _is_mixed(value) or is_variable:
        return True
    if not match["strong"] or sign not in (":", "：", "=") or _TERM.match(value):
        return False
    # In prose more words follow; in a list of settings the value is alone.
    is_alone = bool(_ENDS_LINE.match(match.string, match.end()))
    return match["sign"] == "=" or is_alone or (value.isalpha() and len(value) > 15)
