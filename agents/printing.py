"""Keeps keys out of what agents print, even if a key comes piece by piece, as in a streamed reply."""

import codecs
import io
import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Self, TextIO

from arena.agents.redaction import blank_keys, keys_in_environment

# By stream, the text of the present stop that has not been passed on.
_waiting_in_stop: ContextVar["dict[BlankingStream, str]"] = ContextVar("waiting_in_stop")


@contextmanager
def printing_apart() -> Iterator[None]:
    """Keep this task's unfinished text apart from other seats', which could land in the midst of a key."""
    waiting: dict[BlankingStream, str] = {}
    _waiting_in_stop.set(waiting)
    try:
        yield
    finally:
        for stream in list(waiting):
            stream.finish(waiting.pop(stream))


class BlankingStream:
    """Wraps standard output or error, and blanks the keys in what is written to it.

    Text is passed on at the end of a line or on a flush, since Ray shows each write as a line if it reads its
    log between two. What may be the start of a key waits for the rest.
    """

    def __init__(self, stream: TextIO, variables: Collection[str]) -> None:
        self._stream = stream
        self._variables = variables
        self._waiting_outside_stops: dict[BlankingStream, str] = {}
        # Reentrant, since a signal's handler may print.
        self._lock = threading.RLock()
        self.buffer = _Bytes(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.finish(self._waiting.pop(self, ""))

    def write(self, text: str) -> int:
        with self._lock:
            self._waiting[self] = self._waiting.get(self, "") + text
            if "\n" in text:
                self._pass_on()
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        self.write("".join(lines))

    def flush(self) -> None:
        with self._lock:
            self._pass_on()
        self._stream.flush()

    def finish(self, text: str) -> None:
        """Pass on a text of which no more will come. It may end in a key that a time-out has cut short."""
        if text:
            self._stream.write(blank_keys(f"{text}...", self._variables).removesuffix("..."))
            self._stream.flush()

    @property
    def _waiting(self) -> "dict[BlankingStream, str]":
        return _waiting_in_stop.get(self._waiting_outside_stops)

    def _pass_on(self) -> None:
        text = blank_keys(self._waiting.get(self, ""), self._variables)
        self._waiting[self] = rest = _unfinished_key(text, keys_in_environment(self._variables))
        self._stream.write(text.removesuffix(rest))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


class _Bytes(io.RawIOBase):
    """A stream's `buffer`, which leads through the stream and not past it."""

    def __init__(self, stream: BlankingStream) -> None:
        self._stream = stream
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._stream.write(self._decoder.decode(bytes(data)))
        self._stream.flush()
        return len(data)

    def fileno(self) -> int:
        return int(self._stream.fileno())


def _unfinished_key(text: str, secrets: Iterable[str]) -> str:
    """Return the longest end of a text that more text could turn into a secret."""
    starts = (secret[:length] for secret in secrets for length in range(1, len(secret)))
    return max(filter(text.endswith, starts), key=len, default="")
