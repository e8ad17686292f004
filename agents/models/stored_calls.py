"""Converts a model exchange to and from its stored form: JSON, with each repeated message kept once."""

import json
from collections.abc import Container
from hashlib import blake2b
from typing import NamedTuple

from arena.agents.models.messages import Reply, Request, Usage, compact_json
from arena.agents.models.meter import DROPPED, Exchange

# Stored beside a reply's own fields, where it is not 0.
QUEUED = "seconds_queued"
# The key among an exchange's sent parameters that says how its call was enforced, if it was.
ENFORCED_BY = "enforced_by"


class ModelCall(NamedTuple):
    """The columns of `model_calls` that an entrant's host knows."""

    request: str
    reply: str
    sent: str
    model: str
    input_tokens: int
    cached_tokens: int
    output_tokens: int
    cost_usd: float | None
    estimated: bool
    seconds: float
    from_cache: bool = False
    embedding: bool = False

    @property
    def was_dropped(self) -> bool:
        """Whether the request was given up before its reply came."""
        return DROPPED in json.loads(self.sent)

    def to_exchange(self, request: Request) -> Exchange:
        reply, queued = read_reply(self.reply)
        usage = Usage(self.input_tokens, self.cached_tokens, self.output_tokens)
        return Exchange(request, reply, usage, self.cost_usd, bool(self.estimated), self.seconds, {}, queued)


def read_reply(stored: str) -> tuple[Reply, float]:
    """Return a stored reply, and the seconds that its request queued."""
    fields = json.loads(stored)
    queued = fields.pop(QUEUED, 0.0)
    return Reply.from_json(fields), queued


def to_model_call(exchange: Exchange, stored: Container[str] = ()) -> tuple[ModelCall, dict[str, str]]:
    """Return an exchange's row, and the texts that it refers to whose digests are not yet `stored`."""
    outline, texts = split_request(exchange.request)
    usage, queued = exchange.usage, {QUEUED: exchange.seconds_queued} if exchange.seconds_queued else {}
    call = ModelCall(
        outline,
        compact_json(exchange.reply.to_json() | queued),
        compact_json(exchange.sent),
        storable(str(exchange.reply.model)),
        int(usage.input_tokens),
        int(usage.cached_tokens),
        int(usage.output_tokens),
        exchange.cost_usd,
        exchange.estimated,
        exchange.seconds,
        embedding=bool(exchange.request.texts_to_embed),
    )
    return call, {digest: body for digest, body in texts.items() if digest not in stored}


def split_request(request: Request) -> tuple[str, dict[str, str]]:
    """Return an outline that names the request's parts by digest, and those parts by their digests."""
    digests = list(map(digest_of, request.parts))
    outline = {"messages": digests[:-1], "tools": digests[-1], "parameters": request.parameters}
    return compact_json(outline), dict(zip(digests, request.parts, strict=True))


def digest_of(body: str) -> str:
    """Return the name under which a message, or a list of tools, is stored."""
    return blake2b(body.encode(), digest_size=12).hexdigest()


def without_parameters(outline: str, names: Container[str]) -> str:
    """Return the outline of the same request, had it left out these parameters."""
    parts = json.loads(outline)
    kept = {name: value for name, value in parts["parameters"].items() if name not in names}
    return compact_json(parts | {"parameters": kept})


def storable(text: str) -> str:
    """Replace any half of a surrogate pair. Models emit them, and UTF-8, and so SQLite, can't hold them."""
    return text if text.isascii() else text.encode(errors="replace").decode()
