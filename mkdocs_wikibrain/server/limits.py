"""How much text a tool may give, and splitting or cutting what is longer."""

from collections.abc import Iterator

import msgspec

from ..errors import WikibrainError
from ..pages.tokenizer import count_tokens

# Claude Code swaps a result for a short preview past 50,000 characters, and cuts it at 25,000 tokens. Codex cuts out
# the middle past 48,000 bytes. These leave room for the wiki's notices.
MAX_BYTES, MAX_TOKENS = 40_000, 20_000
# For a part's repeated header, and for the line that says how to go on.
_HEADER_BYTES, _FOOTER_BYTES = 2_000, 200


def measure_fill(text: str, reserved: int = 0) -> float:
    """The share of a result that the text takes: over 1, it does not fit. Bytes are counted as JSON sends them."""
    size = len(msgspec.json.encode(text.encode(errors="replace").decode())) + reserved
    # A token is at least a byte, so short text need not be counted.
    return max(size / MAX_BYTES, (count_tokens(text) + reserved) / MAX_TOKENS if size > MAX_TOKENS else 0)


def cut_to_fit(text: str) -> str:
    first = next(_split(text, _FOOTER_BYTES), "")
    return text if first == text or _fits(text) else f"{first}\n[cut: {len(text) - len(first):,} more characters]"


def select_part(text: str, number: int) -> str:
    """One part of a long result. What comes before the first empty line is a header, which every part repeats."""
    header, _, body = text.partition("\n\n")
    if len(header.encode()) > _HEADER_BYTES or not body:
        header, body = "", text
    parts = [text] if _fits(text) else list(_split(body, 2 * len(header.encode()) + _FOOTER_BYTES))
    if not 1 <= number <= len(parts):
        raise WikibrainError(f"there is no part {number}; the last is {len(parts)}")
    if parts == [text]:
        return text
    advice = f"; call again with part={number + 1}" if number < len(parts) else ""
    return f"{header}\n\n" * bool(header) + f"{parts[number - 1]}\n[part {number} of {len(parts)}{advice}]"


def _fits(text: str) -> bool:
    return len(text) <= MAX_BYTES and measure_fill(text) <= 1


def _split(text: str, reserved: int) -> Iterator[str]:
    """Pieces that fit, and that join to the text. Each ends at a line's end if one is near, or else at a space."""
    start = 0
    while start < len(text):
        end = min(start + MAX_BYTES, len(text))
        while (fill := measure_fill(text[start:end], reserved)) > 1:
            end = start + int((end - start) / fill * 0.98)
        if end < len(text):
            middle = (start + end) // 2
            end = text.rfind("\n", middle, end) + 1 or text.rfind(" ", middle, end) + 1 or end
        yield text[start:end]
        start = end
