"""Taking secrets, e-mail addresses and phone numbers out of text before it is stored or sent."""

import re

from .credentials import find_credentials
from .secrets import find_secrets, without_overlaps, without_secrets

# Not `git@host:path`, `logo@2x.png`, a systemd unit, the user in a URL, or the target of ssh.
_ADDRESS = r"[\w.%+-]{1,64}@(?!\dx\.)(?:[^\W_][\w-]{0,62}\.){1,8}[^\W\d_]{2,24}(?![\w-]|\.\w|:[\w/~])"
_ADDRESS += r"(?<!\.service)(?<!\.socket)(?<!\.timer)"
_EMAIL = re.compile(rf"(?<![\w.%+/:-])(?<!ssh )(?!git@){_ADDRESS}|(?<=[A-Za-z]:){_ADDRESS}(?!/)")
_PHONE = re.compile(
    r"""(?<![\w.+/#=-])(?<!\d[ :])
        (?: \+[1-9]\d{0,2}(?:[ .-]?\(\d{1,4}\))?(?:[ .-]?\d){7,12}    # with a country code
          | (?:1[ .-])?\(\d{3}\)[ ]?\d{3}[ .-]\d{4}                   # (415) 555-0123
          | (?:1[.-])?[2-9]\d\d([.-])\d{3}\1\d{4}                     # 415-555-0123
          | \(?0[1-9]\d{1,3}\)?[ /]\d{3,4}[ ]?\d{3,4}                 # 020 7946 0958
          | 0[1-9](?:[ .]\d\d){4}                                     # 01 23 45 67 89
        )(?![\w-]|[.:]\d)
      | (?P<label>(?i:\b(?:phone|tel|mobile|cell|fax|whatsapp))\b[ .:]{1,3})
        (?!\d{4}-\d\d-)\+?\d(?:[ ()-]{0,2}\d){6,14}(?![\w.]\d)
    """,
    re.X,
)


def redact(text: str, contact_details: bool, *, eager: bool = True) -> tuple[str, list[str]]:
    """The text, and the kind of each thing that was taken out. Dates, versions, ports and IP addresses stay.

    Unless `eager`, the only secrets taken are those that the gate would refuse: that is for a person's own edit.
    """
    secrets = find_secrets(text, with_samples=eager)
    text, kinds = without_secrets(text, without_overlaps([*secrets, *find_credentials(text)]) if eager else secrets)
    if contact_details:
        text, emails = _EMAIL.subn("REDACTED", text) if "@" in text else (text, 0)
        text, phones = _PHONE.subn(lambda found: f"{found['label'] or ''}REDACTED", text)
        kinds += ["e-mail address"] * emails + ["phone number"] * phones
    return text, kinds
