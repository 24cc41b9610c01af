"""What is taken out before anything is stored, and what is left alone."""

import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.pages.safety.redaction import redact
from tests import support
from tests.writing import SECRET, holders, text

EMAILS = ["ann@firm.com", "ann.lee+wiki@mail.firm.co.uk", "Jörg@büro.de"]
PHONES = [
    *("+1 415 555 0123", "+44 20 7946 0958", "+49 (30) 1234567", "+8613812345678", "(415) 555-0123", "415-555-0123"),
    *("415.555.0123", "1-800-555-0199", "020 7946 0958", "01 23 45 67 89"),
]
HARMLESS = [
    *("2026-12-25", "2026-12-25T10:00:00+01:00", "2026-12-25 10:00:00 +0100", "25.12.2026", "01.02.2026 10.30"),
    *("1.10.3", "2026.4.10", "v1.2.3+20261225", "10.0.19045.3803", "react@18.2.0", "@scope/name@latest"),
    *("localhost:8080", "ports 8080 8443 9090", "10.43.0.1:443", "192.168.100.200", "203.0.113.255/24", "fe80::1"),
    *("git@github.com:a/b.git", "logo@2x.png", "ssh deploy@host.example.com", "postgres://app@db.internal/x"),
    *("1 000 000", "1735120800", "550e8400-e29b-41d4-a716-446655440000", "ISBN 978-3-16-148410-0", "chmod 0755"),
    *("sizes 128 256 1024", "+1000000 rows", "getty@tty1.service", "256 512 1024"),
]


@pytest.mark.parametrize("detail", EMAILS + PHONES)
def test_contact_details(detail):
    kind = "e-mail address" if "@" in detail else "phone number"
    for frame in ("Call {}.", "(<{}>)", "phone:{}", "| {} |"):
        assert redact(frame.format(detail), True) == (frame.format("REDACTED"), [kind])
    assert redact(detail, False) == (detail, [])


@pytest.mark.parametrize("kept", HARMLESS)
def test_what_only_looks_like_them(kept):
    assert redact(f"See {kept}.", True) == (f"See {kept}.", [])


def test_no_secret_is_stored_anywhere(brain, root):
    said = f"key {SECRET}"
    results = [
        brain.add(said, said, tags=[SECRET], sources=[said], summary=said),
        brain.confirm("pool", said),
        brain.update("pool", said, section=said, append=True),
        brain.deprecate("queue", said),
        brain.move("shop", f"clients/acme/{SECRET}.md"),
        brain.set_brand({"voice_rules": [said]}),
        first := brain.update("rules", said, agent="careful", context=said),
        second := brain.update("rules", f"other {said}", agent="careful"),
        brain.accept(first.proposal, f"# Rules\n\n{said}\n"),
        brain.reject(second.proposal, said),
    ]
    assert [set(each.redacted) for each in results] == [{"GitHub token"}] * len(results)
    assert holders(SECRET[4:], root) == holders(SECRET[4:].lower(), root) == []


def test_contact_details_go_only_from_what_agents_bring(brain, root):
    content = "Ask ann@firm.com or +1 415 555 0123."
    assert brain.update("pool", content, append=True, agent="trusted").redacted == ["e-mail address", "phone number"]
    assert brain.update("rules", content, agent="careful", context=content).status == "proposed"
    assert holders("firm.com", root) == []
    assert brain.update("queue", content).redacted == []
    support.configure(root, keep_contact_details=True)
    Brain.open(root).update("pool", content, append=True, agent="trusted")
    assert text(root, "development/pool.md").endswith(f"Ask REDACTED or REDACTED.\n\n{content}\n")


PASSWORDS = [
    *(("password: {}", each) for each in ("Summer2026!", "opensesame", "mydog2020")),
    *((frame, "correcthorsebattery") for frame in ("DB_PASSWORD={}", "export DB_PASS={} && run", "API_TOKEN={}")),
    *((frame, "opensesame") for frame in ('credential="{}"', '{{"clientSecret": "{}"}}', "- **Password:** {}")),
    *((frame, "opensesame") for frame in ("Server=db;Pwd={};Port=1", "login --password {}", "<password>{}</password>")),
    *((frame, "opensesame") for frame in ("mysql -u root -p{} db", "curl -u ann:{} localhost", "IDENTIFIED BY '{}';")),
    *((frame, "opensesame") for frame in ("WITH PASSWORD '{}'", "The password is `{}`.", r"{{\"password\": \"{}\"}}")),
    *((frame, "Summer2026!") for frame in ("The password for staging is {} now", "| password | {} |", "token: {}")),
    ("Log in with password: {}, then wait.", "hunter22"),
    ("passphrase = '{}'", "correct horse battery staple"),
    ("Authorization: Basic {}", "YW5uOm9wZW5zZXNhbWU="),
    ("postgres://scott:{}@localhost", "tiger"),
]
PROSE = [
    *("The password is stored in the vault.", "password: required", "Token: expires after an hour", "max_tokens: 4096"),
    *(
        "password = os.environ['DB_PASSWORD']",
        "DB_PASSWORD=${DB_PASSWORD}",
        "password: <your password>",
        "PWD=/srv/app",
    ),
    *("connect(user=user, password=password)", "def login(password: str):", "password=settings.db_password"),
    *("The secret is base64-encoded.", "password_min_length: 12", "credentials: 'include'", "if password == other:"),
    *("Set `password` to `None`, and `token` or `secret` too.", "Secret: rotate it monthly", "id-token: write"),
    *("The token is 32-byte.", "bypass: cache", "password: REDACTED", "Use --password to give it.", "token: comma"),
]


@pytest.mark.parametrize(("frame", "password"), PASSWORDS)
def test_a_password_is_known_by_what_stands_before_it(frame, password):
    assert redact(frame.format(password), False)[0] == frame.format("REDACTED")
    assert redact(frame.format(password), False, eager=False)[1] == []


@pytest.mark.parametrize("kept", PROSE)
def test_talk_of_passwords_stays(kept):
    assert redact(kept, True) == (kept, [])
