"""What every request must pass: its Host, its Origin, its stated size and its token."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from ..errors import WikibrainError
from ..settings.addresses import is_loopback
from ..state.access_tokens import TokenStore

# A load balancer has no token, and this route tells it nothing of the wiki.
LIVENESS = "/health"
MAX_BODY = 4 * 1024 * 1024
TOO_LARGE = "the body is past the limit of 4 MB"


class Guard:
    def __init__(self, app: ASGIApp, tokens: TokenStore, is_public: bool, allowed_hosts: tuple[str, ...]) -> None:
        self._app, self._tokens, self._is_public = app, tokens, is_public
        self._allowed_hosts = {host.lower() for host in allowed_hosts}
        self._requires_token = is_public or bool(allowed_hosts) or tokens.is_in_use

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._check_request(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    def _check_request(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        # Checking Host stops DNS rebinding. On a public address, the token does that.
        is_any_host = self._is_public and not self._allowed_hosts
        if not (is_any_host or is_loopback(_host_name(host)) or _host_name(host) in self._allowed_hosts):
            return JSONResponse({"error": "this Host is not served; add it with --allow-host"}, 403)
        if origin is not None and origin.partition("://")[2].lower() != host.lower():
            return JSONResponse({"error": "requests from another site's pages are refused"}, 403)
        if int(headers.get("content-length") or 0) > MAX_BODY:
            return JSONResponse({"error": TOO_LARGE}, 413)
        scope["wikibrain.token"] = None
        # Never reset: if the tokens' file is deleted, as by `git clean`, every request is refused.
        if not self._requires_token and self._tokens.is_in_use:
            self._requires_token = True
        if scope["path"] == LIVENESS or not self._requires_token:
            return None
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        try:
            scope["wikibrain.token"] = self._tokens.find(secret.strip()) if scheme.lower() == "bearer" else None
        except (WikibrainError, OSError):
            return JSONResponse({"error": "the server's tokens cannot be read; see `wikibrain token list`"}, 503)
        if scope["wikibrain.token"] is None:
            return JSONResponse({"error": "a valid bearer token is needed"}, 401, {"WWW-Authenticate": "Bearer"})
        return None


def _host_name(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or "" if "@" not in host else ""
    except ValueError:
        return ""
