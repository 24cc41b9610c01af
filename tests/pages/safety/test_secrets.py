import pytest

from mkdocs_wikibrain.pages.safety.secrets import find_secrets, redact_secrets

# Keys are put together here, so that no scanner takes this file for a leak.
RANDOM = "q7Zk2Wm9Xr4Tb8Nc3Vd6Hf1Jg5Lp0Ys7Ue2A"
BEGIN, END = (f"-----{word} PRIVATE KEY-----" for word in ("BEGIN", "END"))


@pytest.mark.parametrize(
    ("context", "secret"),
    [
        ("KEY: {}.", "AKIA" + RANDOM[:16].upper()),
        ("`{}`", "ghp_" + RANDOM),
        ("备份 {}", "sk-ant-api03-" + RANDOM),
        ("({})", "sk_live_" + RANDOM),
        ("{}", "xoxb-" + RANDOM),
        ("Authorization: Bearer {}", RANDOM),
        ("{}", f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"),
        ("redis://:{}@cache.internal", "t7Qm2xV9"),
        ('AWS_SECRET_ACCESS_KEY="{}"', RANDOM),
        ("```\n{}\n```", f"{BEGIN}\n{RANDOM}\n{RANDOM}==\n{END}"),
        ("{}\n...", f"{BEGIN}\n{RANDOM}\n{END}"),
    ],
)
def test_a_secret_is_found_whole(context, secret):
    assert redact_secrets(context.format(secret))[0] == context.format("REDACTED")


@pytest.mark.parametrize(
    "text",
    [
        "AKIA" + "IOSFODNN7EXAMPLE",
        "ghp_" + "x" * 36,
        "postgres://app:{password}@db",
        "postgres://app:${DB_PASSWORD}@db",
        "postgres://user:password@db",
        "Authorization: Bearer <token>",
        "api_key: your-api-key-here",
        "secret_name: db-password-2",
        "the task-management-and-planning-guidelines page",
        f"{BEGIN}\n...\n{END}",
        f"{BEGIN}\n{RANDOM}\n...\n{RANDOM}\n{END}",
    ],
)
def test_a_placeholder_is_not(text):
    assert find_secrets(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "postgresql://scott:" + "tiger@localhost/mydatabase",
        "oracle+oracledb://scott:" + "tiger@tnsalias",
        "mysql://wiki:" + "letmein@127.0.0.1:3306/db",
        "https://jane:" + "opensesame@www.example.com/",
        "amqp://rabbit:" + "rabbit@broker",
        "sk-" + "FAKEDEMO0123456789" + RANDOM[:12],
        "AKIA" + "FAKEDEMO01234567",
        "ghp_" + "0123456789abcdefghijklmnopqrstuvwxyz",
        "api_key = " + "0123456789abcdef0123456789abcdef",
    ],
)
def test_a_manuals_sample_passes_the_gate(text):
    assert find_secrets(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "postgresql://scott:" + "t7Qm2xV9@localhost/db",
        "postgresql://app:" + "Summer2026!@localhost/db",
        "postgresql://app:" + "opensesame@db.acme.io/db",
        "postgresql://app:" + "opensesame@localhost.acme.io/db",
        "xoxb-" + "1234567890-1234567890123-" + RANDOM[:24],
        "ghp_" + RANDOM[:16] + "fAkE" + RANDOM[20:],
    ],
)
def test_a_real_looking_one_does_not(text):
    assert len(find_secrets(text)) == 1
