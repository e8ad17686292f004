"""Keeps keys out of providers' errors, and out of what an agent raises and prints."""

import os
import re
import threading
from collections.abc import Collection, Iterable
from functools import cache
from typing import Any, Self, TextIO

# A class with a client of its own reads its key from a variable that the tournament file doesn't name.
_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)S?(_|\d*$)", re.IGNORECASE)
# Shorter values are stand-ins for local servers, and blanking them would garble ordinary words.
_SHORTEST_SECRET = 6


@cache
def is_named_like_a_secret(name: str) -> bool:
    return bool(_SECRET_NAME.search(name))


def keys_in_environment(variables: Collection[str] = ()) -> list[str]:
    """Return the values of these environment variables, and of any that is named like a secret."""
    secrets = [
        os.environ[name].strip() for name in os.environ if name in variables or is_named_like_a_secret(name)
    ]
    # Longest first, since one may hold another.
    return sorted((secret for secret in secrets if len(secret) >= _SHORTEST_SECRET), key=len, reverse=True)


def blank_keys(text: str, variables: Collection[str] = ()) -> str:
    """Blank the values of these environment variables, and of any that is named like a secret."""
    for secret in keys_in_environment(variables):
        text = _blank_stump(text.replace(secret, "[key]"), secret)
    return text


def _blank_stump(text: str, secret: str) -> str:
    """Blank the first part of a secret at the end of a text that has been cut short."""
    start = text.rfind(secret[:_SHORTEST_SECRET])
    if start >= 0 and text.endswith("...") and secret.startswith(text[start:-3]):
        return f"{text[:start]}[key]..."
    return text


def _unfinished_key(text: str, secrets: Iterable[str]) -> str:
    """Return the longest end of a text that more text could turn into a secret."""
    starts = (secret[:length] for secret in secrets for length in range(1, len(secret)))
    return max(filter(text.endswith, starts), key=len, default="")


class BlankingStream:
    """Wraps standard output or error, and blanks the keys in what is written to it.

    Text is passed on at the end of a line or on a flush, since Ray shows each write as a line if it reads its
    log between two. What may be the start of a key waits for the rest, as in a streamed reply.
    """

    def __init__(self, stream: TextIO, variables: Collection[str]) -> None:
        self._stream = stream
        self._variables = variables
        self._waiting = ""
        # Reentrant, since a signal's handler may print.
        self._lock = threading.RLock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.flush()
        self._stream.write(self._waiting)
        self._waiting = ""

    def write(self, text: str) -> int:
        with self._lock:
            self._waiting += text
            if "\n" in text:
                self._pass_on()
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        self.write("".join(lines))

    def flush(self) -> None:
        with self._lock:
            self._pass_on()
        self._stream.flush()

    def _pass_on(self) -> None:
        text = blank_keys(self._waiting, self._variables)
        self._waiting = _unfinished_key(text, keys_in_environment(self._variables))
        self._stream.write(text.removesuffix(self._waiting))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
