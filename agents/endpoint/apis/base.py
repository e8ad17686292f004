"""What the routes ask of each API."""

import json
from abc import ABC, abstractmethod
from hashlib import sha256
from typing import Any, NamedTuple

Json = dict[str, Any]

TOO_LONG = "context_length_exceeded"


class Failure(NamedTuple):
    """Why a request has no answer. `code` is OpenAI's word for it."""

    status: int
    code: str
    message: str


class Translation(ABC):
    """Translates one request, and its answer. Making one raises `BadRequest` if the request can't be read."""

    def __init__(self, body: Json, model: str) -> None:
        self._body = body
        self._model = model
        self.streams = bool(body.get("stream"))
        # The request as the body of a chat completion's.
        self.chat = self._read()

    @abstractmethod
    def _read(self) -> Json: ...

    @abstractmethod
    def answer(self, completion: Json) -> Json:
        """Return the body that answers a request which is not streamed."""

    @abstractmethod
    def stream(self, completion: Json) -> str:
        """Return the events that end a stream. They all come at once, since a reply is stored first."""

    @abstractmethod
    def failed_stream(self, failure: Failure) -> str:
        """Return the events that end a stream whose request has failed."""

    @abstractmethod
    def sign_of_life(self) -> str:
        """Return what a stream carries while it waits for the model."""

    @staticmethod
    def error(failure: Failure) -> Json:
        """Return the body that reports a failure. OpenAI's two APIs share this one."""
        said = {"message": failure.message, "type": "invalid_request_error", "param": None}
        return {"error": said | {"code": failure.code}}


def event(kind: str, **fields: Any) -> str:
    """Return a named server-sent event."""
    return f"event: {kind}\ndata: {json.dumps({'type': kind} | fields)}\n\n"


def digest(*values: Any) -> str:
    """Return an id for these values. Clients send ids back, so a resumed stop must be given the same ones."""
    return sha256(json.dumps(values).encode()).hexdigest()[:32]
