"""Keeps Ctrl-C and SIGTERM working while Ray starts."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

_RESEND_SECONDS = 0.05


@contextmanager
def ctrl_c_held() -> Iterator[None]:
    """Put one Ctrl-C off until the block ends. A second is heard at once.

    A Ray that is stopped half started leaves processes behind, or crashes as it exits.
    """
    handler, is_held = signal.getsignal(signal.SIGINT), False
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield
        return

    def hold(number: int, frame: FrameType | None) -> None:
        nonlocal is_held
        # A SIGTERM that is passed on as Ctrl-C can't wait, since it may have ended Ray's processes too.
        is_held = not is_held and number == signal.SIGINT
        if not is_held:
            handler(number, frame)

    signal.signal(signal.SIGINT, hold)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if is_held:
            handler(signal.SIGINT, None)


@contextmanager
def own_sigterm_handler() -> Iterator[None]:
    """Restore the caller's SIGTERM handler, since `ray.init` installs one that prints a crash report."""
    handler = signal.getsignal(signal.SIGTERM)
    if handler is None or threading.current_thread() is not threading.main_thread():
        yield
        return
    try:
        yield
    except SystemExit as caught_by_ray:
        if caught_by_ray.code == signal.SIGTERM and callable(handler):
            handler(signal.SIGTERM, None)
        raise
    finally:
        signal.signal(signal.SIGTERM, handler)


@contextmanager
def no_lost_signals() -> Iterator[None]:
    """Send a signal again if Python dropped what its handler raised.

    Python does so inside a fork hook, and starting Ray forks.
    """
    driver, before = os.getpid(), sys.unraisablehook

    def resend(dropped: Any) -> None:
        if not isinstance(dropped.exc_value, SystemExit | KeyboardInterrupt):
            before(dropped)
        elif os.getpid() == driver:
            threading.Timer(
                _RESEND_SECONDS,
                os.kill,
                (driver, signal.SIGTERM if dropped.exc_type is SystemExit else signal.SIGINT),
            ).start()

    sys.unraisablehook = resend
    try:
        yield
    finally:
        sys.unraisablehook = before
