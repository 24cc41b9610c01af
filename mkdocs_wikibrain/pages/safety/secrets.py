"""Finding credentials in text, with the span of each so that it can be redacted.

A short table of bounded patterns, each tried only if a word that it needs is there, scans tens of megabytes a second.
"""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from ..keywords import Keywords
from ..text import splice


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


# (kind, text that must be present, pattern). The secret is group 1, or else the whole match.
_TOKENS = (
    ("private key", "PRIVATE KEY", r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\n|[\w-]+: .{1,80}\n)"
        r"{0,40}[A-Za-z0-9+/]{20}(?:[A-Za-z0-9+/=]|\s{1,20}(?=[\w+/=]{16}|[\w+/=]*\s*-----END)|\\n){0,20000}"
        r"(?:-----END [A-Z ]{0,30}-----)?"),
    *(("AWS access key", start, rf"{start}(?<![A-Za-z0-9]{start})[A-Z0-9]{{16}}\b") for start in ("AKIA", "ASIA")),
    *(("GitHub token", f"gh{kind}_", rf"gh{kind}_(?<![A-Za-z0-9]gh{kind}_)[A-Za-z0-9]{{30,255}}") for kind in "pousr"),
    ("GitHub token", "github_pat_", r"github_pat_\w{30,255}"),
    ("GitLab token", "glpat-", r"glpat-[\w-]{20,100}"),
    ("API key", "sk-", r"sk-(?<![\w-]sk-)(?=[\w-]{0,200}[A-Za-z0-9]{16})[\w-]{20,300}"),
    ("Stripe key", "k_", r"k_(?<=\b[sr]k_)(?:live|test)_[A-Za-z0-9]{16,200}"),
    ("webhook secret", "whsec_", r"whsec_[A-Za-z0-9+/]{24,200}"),
    ("Slack token", "xox", r"xox[abeprs]-[A-Za-z0-9-]{20,200}"),
    ("Slack webhook", "hooks.slack", r"hooks\.slack\.com/services/(T\w{6,14}/B\w{6,14}/\w{20,40})"),
    ("Google API key", "AIza", r"AIza[\w-]{35}"),
    ("npm token", "npm_", r"npm_[A-Za-z0-9]{36}"),
    ("PyPI token", "pypi-", r"pypi-AgE[\w-]{50,300}"),
    ("Hugging Face token", "hf_", r"hf_(?<!\whf_)[A-Za-z0-9]{34,40}\b"),
    ("SendGrid key", "SG.", r"SG\.[\w-]{22}\.[\w-]{43}"),
    ("wikibrain token", "wkb_", r"wkb_[\w-]{40,60}"),
    ("JSON web token", "eyJ", r"eyJ(?<![\w-]eyJ)[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]{20,2000}"),
    ("bearer token", "Bearer ", r"Bearer ([\w.~+/-]{24,2000}=*)"),
)  # fmt: skip
_URL_PASSWORD = re.compile(r"://(?P<user>[^\s:/@]{0,100}):(?P<password>[^\s/@]{1,200})@(?P<host>[\w.\[-][\w.-]{0,200})")
_ASSIGNED = r"""[\\_a-z-]{0,16}["'*`]{0,3}[ \t]{0,8}(?:=|:|:=|=>)[ \t]{0,8}["'`]?([\w+/=.!@#%^&~-]{12,200}+)(?![(\[])"""
_NAMES = ("password", "passwd", "secret", "api_key", "api-key", "apikey", "access_token", "auth_token", "api_token")
_PLACEHOLDER = re.compile(
    r"example|sample|placeholder|redacted|change.?(?:me|this)|xmpl|abc123|dummy|fake|your|insert|replace|here$|^my|^test|"
    r"x{4}|\*{3}|\.{3}|…|0{8}|[<{]|^[$%\[]|1234567890$",
    re.I,
)
_STOCK_PASSWORD = re.compile(
    r"(?i:(?:[a-z]+[_-]|db|user)?(?:pass(?:word|wd)?|pwd?|secret|token|key)|postgres|guest|root|admin|foo|bar)|[A-Z_]+"
)
# The passwords of databases' and images' own tutorials.
_TUTORIAL_PASSWORD = re.compile(
    r"(?i)tiger|hunter2|s3cre?t|p(?:a|%+40)ssw(?:[o0]|%+25)rd|(?:pass(?:word)?|secret)?123\d{0,5}|demo"
)
# A token's prefix with far too little after it.
_TOKEN_STUB = re.compile(r"(?:github_pat_|gh[pousr]_|glpat-|pypi-|npm_|hf_)\w{0,10}")
# This machine, the names that RFC 2606 reserves, and words that stand for a host.
_SAMPLE_HOST = re.compile(
    r"(?i)127\.0\.0\.1|0\.0\.0\.0|\[|(?:.*\.)?(?:localhost|example(?:\.(?:com|org|net))?|test|invalid)\.?"
    r"|(?:my|your|some|db)?[_-]?(?:host(?:name)?|server|dsn)\d?"
)
# In one case, since a long random key has any four letters in some mix of cases.
_FAKE_WORD = re.compile(
    r"FAKE|[Ff]ake|DEMO|TEST|(?i:dummy|sample|example|placeholder|redacted|change_?me|not_?a?_?real|your[_-]|x{6})|0{10}"
)
_COUNTING = ("01234567890", "9876543210", "abcdefghijklmnopqrstuvwxyz")
_ELLIPSIS = re.compile(r"\s{0,20}[\[(<]?(?:\.{3}|…)")
_NAMES_A_KEY = re.compile(rb"[\\_-]*(?:id|name|arn|ref|url|path|file|hash)")
_NEEDLES = sorted({*(needle.lower() for _, needle, _ in _TOKENS), *_NAMES})
_compiled = cache(re.compile)


@cache
def _build_keyword_finder() -> Keywords[bytes]:
    return Keywords([each.encode() for each in _NEEDLES])


def find_secrets(text: str, *, with_samples: bool = False) -> list[Secret]:
    """In text order, with no two overlapping. `with_samples` adds what may be only a manual's sample."""
    found = []
    # Unlike str.lower(), this keeps every offset.
    lowered = text.encode("ascii", "replace").lower()
    present = {_NEEDLES[index] for index, _, _ in _build_keyword_finder().find(lowered)}
    for kind, needle, pattern in _TOKENS if present else ():
        if needle.lower() in present and needle in text:
            for match in _compiled(pattern).finditer(text):
                start, end = match.span(match.lastindex or 0)
                # This pattern starts at its rarest letter, one into the key.
                start -= kind == "Stripe key"
                is_cut_short = kind == "private key" and "-----END" not in match[0] and _ELLIPSIS.match(text, end)
                is_sample = not with_samples and kind != "private key" and _is_made_up(text[start:end])
                if not (is_cut_short or is_sample) and _is_real_token(kind, text[start:end]):
                    found.append(Secret(kind, start, end))
    if "@" in text:
        for match in _URL_PASSWORD.finditer(text):
            is_stock = _PLACEHOLDER.search(match["password"]) or _STOCK_PASSWORD.fullmatch(match["password"])
            if not is_stock and (with_samples or not _is_sample_login(*match.groups())):
                found.append(Secret("password in a URL", *match.span("password")))
    for name in _NAMES if present else ():
        if name in present:
            for match in _compiled(name + _ASSIGNED).finditer(lowered.decode()):
                is_key_name = _NAMES_A_KEY.match(lowered, after := match.start() + len(name), after + 8)
                value = text[slice(*match.span(1))]
                if not is_key_name and _looks_random(value) and (with_samples or not _is_made_up(value)):
                    found.append(Secret("password or key", *match.span(1)))
    return without_overlaps(found)


def without_overlaps(found: Iterable[Secret]) -> list[Secret]:
    """Of two that overlap, the first is extended over both."""
    distinct: list[Secret] = []
    for secret in sorted(found, key=lambda each: each.start):
        if not distinct or secret.start >= distinct[-1].end:
            distinct.append(secret)
        elif secret.end > distinct[-1].end:
            distinct[-1] = distinct[-1]._replace(end=secret.end)
    return distinct


def _is_real_token(kind: str, token: str) -> bool:
    if kind == "private key":
        return "EXAMPLE" not in token and len(set(token.split("-----")[2])) > 12
    if "eyJzdWIiOiIxMjM0NTY3ODkw" in token:
        return False  # the JSON web token that every tutorial shows, issued to subject 1234567890
    if kind == "bearer token":
        return _looks_random(token)
    return not re.search(r"example|placeholder|redacted|your[_-]|x{6}|0{10}", token, re.I) and len(set(token)) > 8


def _is_made_up(token: str) -> bool:
    """Whether a key says that it is fake, or counts through digits or letters and has no random part besides."""
    if _FAKE_WORD.search(token):
        return True
    rest = lowered = token.lower()
    runs = {row[at : at + 6] for row in _COUNTING for at in range(len(row) - 5)}
    for at in (at for at in range(len(lowered)) if lowered[at : at + 6] in runs):
        rest = f"{rest[:at]}      {rest[at + 6 :]}"
    return rest.count(" ") >= 8 and not re.search(r"[a-z0-9]{16}", rest)


def _is_sample_login(user: str, password: str, host: str) -> bool:
    if password == user or _TUTORIAL_PASSWORD.fullmatch(password) or _TOKEN_STUB.fullmatch(password):
        return True
    is_words = re.fullmatch(r"(?>[A-Z]?[a-z]{2,}+[_-]?)++\d{0,3}", password)
    return bool(is_words and (_SAMPLE_HOST.fullmatch(host) or user in ("public", "anonymous", "guest", "demo")))


def _looks_random(value: str) -> bool:
    if _PLACEHOLDER.search(value) or len(set(value)) < 8 or value.startswith(("/", "./", "~")):
        return False
    # Names such as `db-password-2` and `config.s3.secret` change between letters and digits only once or twice.
    changes = len(re.findall(r"[A-Za-z](?=\d)|\d(?=[A-Za-z])", value))
    return changes >= 3


def redact_secrets(text: str) -> tuple[str, list[str]]:
    """The text with each secret replaced by a mark, and the kind of each."""
    return without_secrets(text, find_secrets(text))


def without_secrets(text: str, secrets: list[Secret]) -> tuple[str, list[str]]:
    edits = [(secret.start, secret.end, "REDACTED") for secret in secrets]
    return splice(text, edits), [secret.kind for secret in secrets]
