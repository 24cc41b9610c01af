"""Reading a form that a preview's page has posted."""

from typing import Any
from urllib.parse import parse_qsl

from ..errors import WikibrainError

_MAX_BODY = 4 * 1024 * 1024
_MAX_FIELDS = 20


class FormError(WikibrainError):
    def __init__(self, message: str, status: str = "400 Bad Request") -> None:
        super().__init__(message)
        self.status = status


def read_form(environ: dict[str, Any]) -> dict[str, str]:
    """Empty fields are left out."""
    length = environ.get("CONTENT_LENGTH") or "0"
    if not length.isdecimal() or len(length) > 9 or int(length) > _MAX_BODY:
        raise FormError("the body is past the limit of 4 MB", "413 Content Too Large")
    body = environ["wsgi.input"].read(int(length))
    if len(body) < int(length):
        raise FormError("the form was cut short")
    try:
        return dict(parse_qsl(body.decode(), errors="strict", max_num_fields=_MAX_FIELDS))
    except ValueError:
        raise FormError(f"the body is not a form in UTF-8 with at most {_MAX_FIELDS} fields") from None
