"""Telling this machine from the network."""

import ipaddress
from typing import TypeGuard


def is_url(path: object) -> TypeGuard[str]:
    return isinstance(path, str) and path.lower().startswith(("http://", "https://"))


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"
