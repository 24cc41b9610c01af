"""Running the HTTP server, and following the wiki's files while it runs."""

import logging
import socket
import threading
from collections.abc import Callable

import uvicorn
import watchfiles

from ..brain import Brain
from ..errors import WikibrainError
from ..settings.addresses import is_loopback
from ..workers.processes import can_spawn, count_cores
from .http import http_app
from .pool import Pool

# Poll as well as watch: a new day or a commit changes pages' ages, and network file systems send no events.
_POLL_MS = 5_000
_MAX_PROCESSES = 4

log = logging.getLogger("wikibrain")


def serve_http(
    brain: Brain,
    preset: str | None,
    host: str,
    port: int,
    allowed_hosts: tuple[str, ...],
    announce: Callable[[str], None],
) -> None:
    """`preset` is the one that `brain` was opened with."""
    is_public = not is_loopback(host)
    if (is_public or allowed_hosts) and not brain.tokens.all():
        raise WikibrainError(
            "other machines could reach this server, and there are no tokens; run `wikibrain token add`"
        )
    brain.tokens.check_not_lost()
    brain.build_index()
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise WikibrainError(f"cannot listen on {host}:{port}: {error.strerror}; try another --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    pool = Pool(brain, min(count_cores(), _MAX_PROCESSES) - 1 if can_spawn() else 0, preset)
    app = http_app(brain, pool, is_public=is_public, allowed_hosts=allowed_hosts)
    stop = threading.Event()
    follower = threading.Thread(target=_watch_files, args=(brain, stop))
    follower.start()
    announce(f"serving on http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
    try:
        # No access log: a query string holds the words of a search.
        config = uvicorn.Config(app, log_level="warning", access_log=False, timeout_graceful_shutdown=3)
        uvicorn.Server(config).run([listener])
    finally:
        stop.set()
        follower.join()


def _watch_files(brain: Brain, stop: threading.Event) -> None:
    watched = [brain.docs_dir, *filter(None, [brain.config_file])]
    complaint, had_tokens = "", brain.tokens.is_in_use
    changes = watchfiles.watch(
        *watched,
        watch_filter=lambda _, path: ".wikibrain" not in path,
        debounce=300,
        rust_timeout=_POLL_MS,
        yield_on_timeout=True,
        stop_event=stop,
        ignore_permission_denied=True,
    )
    for _ in changes:
        has_tokens = brain.tokens.is_in_use
        if had_tokens and not has_tokens:
            log.warning("wikibrain: tokens.json is gone, so every request is refused; run `wikibrain token add`")
        had_tokens = has_tokens
        try:
            brain.refresh()
            brain.build_index()
            complaint = ""
        except (WikibrainError, OSError) as error:
            if str(error) != complaint:
                log.warning("wikibrain: still serving the wiki as it was: %s", complaint := str(error))
