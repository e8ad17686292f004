"""Keeps keys out of what agents print, even if a key comes piece by piece, as in a streamed reply."""

import codecs
import io
import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Self, TextIO

from arena.agents.redaction import blank_keys, keys_in_environment


@dataclass
class _Unfinished:
    """Text that may yet turn out to hold a key."""

    text: str = ""
    # How much of it was passed on when its stop ended. A thread may still print the rest of the key.
    shown: int = 0


# By stream, the present stop's unfinished text.
_in_stop: ContextVar["dict[BlankingStream, _Unfinished]"] = ContextVar("unfinished_in_stop")


@contextmanager
def printing_apart() -> Iterator[None]:
    """Keep this task's unfinished text apart from other seats', which could land in the midst of a key."""
    unfinished: dict[BlankingStream, _Unfinished] = {}
    _in_stop.set(unfinished)
    try:
        yield
    finally:
        for stream, own in list(unfinished.items()):
            stream.finish(own)


class BlankingStream:
    """Wraps standard output or error, and blanks the keys in what is written to it.

    Text is passed on at the end of a line or on a flush, since Ray shows each write as a line if it reads its
    log between two. What may be the start of a key waits for the rest.
    """

    def __init__(self, stream: TextIO, variables: Collection[str]) -> None:
        self._stream = stream
        self._variables = variables
        self._outside_stops: dict[BlankingStream, _Unfinished] = {}
        # Reentrant, since a signal's handler may print.
        self._lock = threading.RLock()
        self.buffer = _Bytes(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.finish(self._unfinished)

    def write(self, text: str) -> int:
        with self._lock:
            self._unfinished.text += text
            if "\n" in text:
                self._pass_on(self._unfinished)
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        self.write("".join(lines))

    def flush(self) -> None:
        with self._lock:
            self._pass_on(self._unfinished)
        self._stream.flush()

    def finish(self, own: _Unfinished) -> None:
        """Pass on all of a text, as no more may come. It may end in a key that a time-out has cut short."""
        with self._lock:
            if len(own.text) > own.shown:
                self._pass_on(own)
                self._stream.write(blank_keys(f"{own.text}...", self._variables)[own.shown : -len("...")])
                self._stream.flush()
                own.shown = len(own.text)

    @property
    def _unfinished(self) -> _Unfinished:
        return _in_stop.get(self._outside_stops).setdefault(self, _Unfinished())

    def _pass_on(self, own: _Unfinished) -> None:
        text = blank_keys(own.text, self._variables)
        rest = _unfinished_key(text, keys_in_environment(self._variables))
        # If what was shown has since become a key, the mark stands for the rest of it.
        shown = own.shown if text.startswith(own.text[: own.shown]) else 0
        whole = text.removesuffix(rest)
        self._stream.write(whole[shown:])
        own.text, own.shown = rest, max(shown - len(whole), 0)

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
