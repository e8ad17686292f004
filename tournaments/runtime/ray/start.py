"""Starts Ray so that a local run listens on loopback only and contacts no outside host.

Ray reads some of these settings as it is imported. So nothing of ours imports Ray before `import_ray` has.
Where Ray has no public setting, `_private` looks up the name that is needed, and says so if it has moved.
"""

import atexit
import logging
import os
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any
from urllib.parse import urlsplit

from arena.engine import BadInput
from arena.tournaments.runtime.ray.signals import ctrl_c_held, no_lost_signals, own_sigterm_handler

_ALWAYS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Ray would still report that they are off. This is no address, so nothing is sent.
    "RAY_USAGE_STATS_REPORT_URL": "none",
    # Under `uv run`, Ray would otherwise upload the working folder, .env included.
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
    # Calls that were under way when an actor died fail unread. The run reports the death itself.
    "RAY_IGNORE_UNHANDLED_ERRORS": "1",
    # Ray would drop the lines that different actors print, if they differ only in their digits.
    "RAY_DEDUP_LOGS": "0",
    # Newer Rays leave the GPUs visible to an actor that asks for none. Older ones warn unless told to.
    "RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO": "0",
}
_LOCAL_ONLY = {
    # Despite its name, this keeps Ray on loopback on Linux too.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    # Ray gives its workers a low priority, at which a model server on the same machine starves them.
    "RAY_worker_niceness": "0",
    # Older Rays would let any user of this machine run code in ours, and read its keys.
    "RAY_AUTH_MODE": "token",
    # Ray would start a process for each core, and keep the driver waiting until all were up.
    "RAY_prestart_worker_first_driver": "0",
    # Only the dashboard reads these, and they are gathered on every call.
    "RAY_event_stats": "0",
    "RAY_enable_metrics_collection": "0",
    "RAY_task_events_report_interval_ms": "0",
}
_CONNECT_SECONDS = 10
_SECONDS_BETWEEN_LOOKS = 0.02
# A socket's path may have 103 bytes on macOS, and Ray adds up to 64 to its folder's.
_LONGEST_TEMP_DIR = 39
_SHORT_FOLDERS = ("/tmp", "/var/tmp", "/dev/shm")

_abandoned = threading.Event()
_started_here = threading.Event()


def import_ray(*, local: bool) -> ModuleType:
    """Import Ray with our settings, for a `local` Ray or for joining one. The user's own variables win."""
    was_imported = "ray" in sys.modules
    for name, value in (_ALWAYS | _LOCAL_ONLY if local else _ALWAYS).items():
        os.environ.setdefault(name, value)
    import ray

    if was_imported and not ray.is_initialized():
        _reread_settings()
    return ray


def is_own_cluster() -> bool:
    """Tell whether `ray_session` started the Ray that is running."""
    return _started_here.is_set()


def abandon_ray() -> None:
    """Skip Ray's shutdown, which would wait for a lost head until Ray ended this process."""
    _abandoned.set()
    atexit.unregister(sys.modules["ray"].shutdown)


def exit_if_abandoned(status: int) -> None:
    """End the process at once after `abandon_ray`, since Ray's waiting threads crash an orderly exit."""
    if _abandoned.is_set():
        for stream in sys.stdout, sys.stderr:
            print(end="", file=stream, flush=True)
        os._exit(status)


@contextmanager
def no_api_server() -> Iterator[None]:
    """Keep Ray from starting its API server, which queries cloud metadata addresses.

    It does so even with the dashboard and statistics off, so this replaces a private method. If that is no
    longer how the server starts, `BadInput` is raised before anything has.
    """
    if "start_api_server" not in _private("ray._private.node:Node.start_head_processes.__code__.co_names"):
        raise _unsupported("starts its API server in a new way, and that may contact outside hosts")
    with _not_started("start_api_server"):
        yield


def _not_started(method: str) -> AbstractContextManager[None]:
    """Skip the method by which a new node starts one of Ray's processes."""
    return _replaced(method, lambda *_, **__: None)


def _start_and_wait(start: Callable[[Any], None], node: Any) -> None:
    """Start a node's processes, and return as soon as it is up. Ray itself looks only once a second."""
    start(node)
    # After this long, Ray is left to wait on, and to say what went wrong.
    until = time.monotonic() + _CONNECT_SECONDS
    while not node.get_gcs_client().get_all_node_info(_CONNECT_SECONDS) and time.monotonic() < until:
        time.sleep(_SECONDS_BETWEEN_LOOKS)


@contextmanager
def _replaced(method: str, substitute: Callable[..., None]) -> Iterator[None]:
    """Have a method of Ray's nodes call `substitute`, with the original method as its first argument."""
    node, original = _private("ray._private.node:Node"), _private(f"ray._private.node:Node.{method}")
    setattr(node, method, lambda *arguments, **options: substitute(original, *arguments, **options))
    try:
        yield
    finally:
        setattr(node, method, original)


@contextmanager
def ray_session(
    address: str | None, *, wants_gpus: bool = False, shows_output: bool = True
) -> Iterator[None]:
    """Start a local Ray, or join a cluster. The caller's own Ray is used as it is.

    Args:
        address: The cluster to join, or None to start Ray here.
        wants_gpus: Whether a local Ray looks for GPUs.
        shows_output: Whether a local Ray shows what its actors print, which takes a process of its own.
    """
    with ExitStack() as at_exit:
        # Or this process, and any that it starts, could not join a cluster afterwards.
        for name in _LOCAL_ONLY.keys() - os.environ.keys():
            at_exit.callback(os.environ.pop, name, None)
        ray = import_ray(local=address is None)
        if ray.is_initialized():
            yield
            return
        try:
            if address is None:
                _start_local(ray, at_exit.enter_context(_short_temp_dir()), wants_gpus, shows_output)
            else:
                _join(ray, address)
            yield
        finally:
            _started_here.clear()
            if not _abandoned.is_set():
                ray.shutdown()


def _start_local(ray: ModuleType, temp_dir: str | None, wants_gpus: bool, shows_output: bool) -> None:
    # Ray would round a container's quota of less than one CPU down to none.
    has_part_of_a_cpu = 0 < (_private("ray._private.utils:_get_docker_cpus")() or 1) < 1
    with (
        ctrl_c_held(),
        no_api_server(),
        # This is the autoscaler, which one machine has no use for.
        _not_started("start_monitor"),
        nullcontext() if shows_output else _not_started("start_log_monitor"),
        _replaced("start_ray_processes", _start_and_wait),
        own_sigterm_handler(),
        no_lost_signals(),
    ):
        # Stating the accelerators keeps Ray from probing for them, which for TPUs is a network call.
        ray.init(
            address="local",
            include_dashboard=False,
            num_cpus=1 if has_part_of_a_cpu else None,
            num_gpus=None if wants_gpus else 0,
            resources={"TPU": 0},
            logging_level=logging.ERROR,
            _temp_dir=temp_dir,
        )
    _started_here.set()


def _join(ray: ModuleType, address: str) -> None:
    try:
        _check_listening(address)
        with own_sigterm_handler():
            ray.init(address=address, logging_level=logging.ERROR)
    except (ConnectionError, ValueError, RuntimeError) as error:
        raise BadInput(f"Can't join the Ray cluster at {address}: {error}") from None


def _private(name: str) -> Any:
    """Return one of Ray's private objects, named as `module:attribute`."""
    try:
        return resolve_name(name)
    except (ImportError, AttributeError):
        raise _unsupported(f"has no {name}") from None


def _unsupported(change: str) -> BadInput:
    return BadInput(
        f"Ray was not started, since version {sys.modules['ray'].__version__} {change}. "
        "Upgrade touchline-arena, install an earlier Ray, or use --backend local."
    )


def _reread_settings() -> None:
    """Make Ray read the variables again, since a user's class or a notebook may have imported it first."""
    constants = _private("ray._private.ray_constants")
    for constant, variable, default in (
        ("RAY_ENABLE_UV_RUN_RUNTIME_ENV", "RAY_ENABLE_UV_RUN_RUNTIME_ENV", True),
        ("ENABLE_RAY_CLUSTER", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", sys.platform == "linux"),
    ):
        # Setting a name that Ray no longer reads would fail in silence.
        _private(f"{constants.__name__}:{constant}")
        setattr(constants, constant, os.environ.get(variable, str(default)).lower() in ("1", "true"))
    # The settings of Ray's C++ side, which include the authentication mode.
    _private("ray._raylet:Config.initialize")("")


@contextmanager
def _short_temp_dir() -> Iterator[str | None]:
    """Give a short link to Ray's folder if that is too deep for its sockets. Its files stay in TMPDIR."""
    usual = os.environ.get("TMPDIR", "/tmp") if sys.platform == "linux" else "/tmp"
    folder = Path(os.environ.get("RAY_TMPDIR", usual), "ray").absolute()
    if len(bytes(folder)) <= _LONGEST_TEMP_DIR:
        yield None
        return
    if not (short := next((each for each in _SHORT_FOLDERS if os.access(each, os.W_OK)), None)):
        raise BadInput(f"{folder} is too long a path for Ray's sockets. Set RAY_TMPDIR to a shorter one.")
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix="arena-", dir=short) as holder:
        (link := Path(holder, "ray")).symlink_to(folder)
        yield str(link)


def _check_listening(address: str) -> None:
    """Raise unless something answers at the address, since Ray would keep trying it for many minutes."""
    if address == "auto":
        # Ray goes by a note that it left on this machine, even once that cluster is gone.
        address = str(_private("ray._private.services:canonicalize_bootstrap_address")(address))
    advice = "Give the head node's HOST:PORT, as `ray start --head` prints it, or `auto`."
    parts = urlsplit(f"//{address}")
    if "://" in address or not parts.hostname or not parts.port:
        raise ValueError(f"that is not a cluster's address. {advice}")
    try:
        socket.create_connection((parts.hostname, parts.port), _CONNECT_SECONDS).close()
    except OSError as error:
        raise ConnectionError(
            f"nothing answers there ({address}: {error.strerror or error}). {advice}"
        ) from None
