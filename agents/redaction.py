"""Keeps keys out of providers' errors, and out of what an agent raises and prints."""

import os
import re
from collections.abc import Collection, Iterable
from typing import Any, TextIO

# A class with a client of its own reads its key from a variable that the tournament file doesn't name.
_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)S?(_|\d*$)", re.IGNORECASE)
# Shorter values are stand-ins for local servers, and blanking them would garble ordinary words.
_SHORTEST_SECRET = 6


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


class BlankingStream:
    """Wraps standard output or error, and blanks the keys in what is written to it."""

    def __init__(self, stream: TextIO, variables: Collection[str]) -> None:
        self._stream = stream
        self._variables = variables

    def write(self, text: str) -> int:
        self._stream.write(blank_keys(text, self._variables))
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        self.write("".join(lines))

    def flush(self) -> None:
        self._stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
