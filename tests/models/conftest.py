import os
import socket
from contextlib import ExitStack

import pytest

from tests.model_server import ModelServer, in_order
from tests.models.harness import MODELS


@pytest.fixture(autouse=True)
def _loopback_only(monkeypatch):
    """A client that reaches for any other host is stopped before it connects, and fails the test."""
    strays, look_up = [], socket.getaddrinfo

    def look_up_loopback(host, *arguments, **options):
        if host not in ("127.0.0.1", b"127.0.0.1"):
            strays.append(host)
            raise socket.gaierror(f"{host!r} is not loopback")
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", look_up_loopback)
    for variable in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(variable)
    yield
    assert strays == []


@pytest.fixture(params=MODELS)
def wire(request):
    """Runs a test once in each provider's wire format."""
    return request.param


@pytest.fixture
def serve():
    """Start a server for a function, or for answers to give in order."""
    with ExitStack() as servers:

        def start(*script, **options):
            model = script[0] if callable(script[0]) else in_order(*script)
            return servers.enter_context(ModelServer(model, **options))

        yield start
