"""Where a seat is served to those who reach it from outside the run: a service, or a person's browser."""

import socket
from typing import NamedTuple, Self
from urllib.parse import urlsplit

from arena.engine.errors import BadInput, quote

_EVERY_ADDRESS = ("0.0.0.0", "::")


class Listening(NamedTuple):
    host: str = "127.0.0.1"
    # 0 takes any that is free.
    port: int = 0
    # The address by which others reach it, where a proxy or a tunnel stands between.
    public_url: str | None = None

    @classmethod
    def of(cls, listen: str | None, public_url: str | None) -> Self:
        """Read an entrant's keys. Raises `ValueError` if they don't name one place."""
        try:
            parts = urlsplit(f"//{listen or cls._field_defaults['host']}")
            host, port = parts.hostname, parts.port or 0
        except ValueError:
            host = None
        if not host or parts.path or parts.username:
            raise ValueError(
                f'listen is an address of this machine, as in "10.0.0.5:8800", not {quote(listen)}'
            )
        if public_url and not port:
            raise ValueError('public_url needs a fixed port to lead to, as in listen = "127.0.0.1:8800"')
        return cls(host, port, public_url and public_url.rstrip("/"))

    def bind(self) -> socket.socket:
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            return socket.create_server((self.host, self.port), family=family)
        except OSError as error:
            cause = str(error.strerror).partition(" (")[0]
            raise BadInput(f"Can't listen on port {self.port} of {self.host}: {cause}.") from None

    def origin(self, port: int) -> str:
        """Return the address to give out, once it listens on this port."""
        host = socket.gethostname() if self.host in _EVERY_ADDRESS else self.host
        return self.public_url or f"http://{f'[{host}]' if ':' in host else host}:{port}"
