"""Chooses what to send for a request, and learns from its errors what a model won't take."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from arena.agents.models.clients.optional_fields import (
    OTHER_NAMES,
    cut_at_stop,
    optional_fields,
    warning_for,
)
from arena.agents.models.clients.server_queue import Response, ServerQueue
from arena.agents.models.enforcement import Enforcement, enforcing, may_be_refusal
from arena.agents.models.failures import Cause, ProviderError
from arena.agents.models.messages import Message, Reply, Request, providers_fields, without_fields
from arena.agents.models.pricing import longest_reply_set
from arena.agents.models.providers import Provider
from arena.agents.models.replies import read_completion, read_embeddings
from arena.agents.models.settings import STANDARD, parameters_of
from arena.agents.models.stored_calls import ENFORCED_BY

# The client sets these itself. A second choice or a stream would also escape the budget.
RESERVED_PARAMETERS = frozenset(
    {"model", "messages", "tools", "stream", "n", "api_key", "api_base", "base_url"}
)
NO_BACKGROUND = "can't set background: the run waits for each reply, and collects none later."


class Answer(NamedTuple):
    """A reply, and how it was obtained."""

    reply: Reply
    # The parameters really sent.
    sent: dict[str, Any]
    seconds_queued: float = 0.0
    headers: Mapping[str, str] = {}


class Client(ABC):
    """Sends one entrant's requests through a library. The gateway sees to retries, limits and money."""

    def __init__(self, provider: Provider) -> None:
        self._provider = provider
        self._settings = provider.settings
        self._queue = ServerQueue(provider.settings)
        self._enforcement = Enforcement(provider)
        self._cache_marks = provider.cache_marks()
        self._limit_name = "max_tokens"
        self._defaults = provider.default_parameters()
        self._left_out: set[str] = set()
        self._refused_fields: set[str] = set()

    async def ask(self, request: Request, warn: Callable[[str], None]) -> Answer:
        """Send a request and return its answer, or raise `ProviderError`.

        It sends again only to drop something that the provider has refused, and tells `warn` of that.
        """
        ways, refused_ways = self._enforcement.ways_for(request), []
        changes: set[str] = set()
        while True:
            sent, messages = self.parameters_for(request), self._messages_for(request)
            way = ways[0] if ways else None
            try:
                answer = await self._send(request, messages, sent | enforcing(request, way))
                break
            except ProviderError as error:
                change = None
                if error.cause is Cause.REJECTED:
                    change = self._adapt(error, sent, messages) or self._leave_out(error, request, sent)
                if change and change not in changes:
                    changes.add(change)
                    warn(change)
                elif way and may_be_refusal(error):
                    refused_ways.append(ways.pop(0))
                else:
                    raise
        for refused in refused_ways:
            warn(self._enforcement.note_refused(refused))
        if "stop" not in sent:
            answer = answer._replace(reply=cut_at_stop(answer.reply, request.parameters.get("stop")))
        if way is None:
            return answer._replace(sent=sent)
        reply = self._enforcement.read(answer.reply, request, way)
        return answer._replace(reply=reply, sent=sent | {ENFORCED_BY: way})

    def parameters_for(self, request: Request) -> dict[str, Any]:
        """Return the parameters to send: the request's over the entrant's, less any that are refused."""
        given = {*request.parameters, *(request.parameters.get("extra_body") or ())}
        if reserved := sorted(RESERVED_PARAMETERS & given):
            raise ValueError(f"A request can't set {reserved[0]!r}.")
        if (request.parameters | (request.parameters.get("extra_body") or {})).get("background"):
            raise ValueError(f"A request {NO_BACKGROUND}")
        chosen = parameters_of(self._settings) | request.parameters
        if chosen.get("service_tier") == STANDARD and not self._provider.has_tiers:
            del chosen["service_tier"]
        if not request.texts_to_embed:
            chosen = self._defaults | chosen
            if not longest_reply_set(self._settings, request):
                chosen["max_tokens"] = self._provider.default_reply_limit()
        left_out = self._left_out.intersection(optional_fields(request.parameters))
        return {
            self._limit_name if name == "max_tokens" else name: value
            for name, value in chosen.items()
            if name not in left_out and value is not None
        }

    def _messages_for(self, request: Request) -> list[Message]:
        messages = request.messages
        if not self._provider.takes_reasoning_back:
            messages = without_fields(messages, providers_fields(messages))
        elif self._refused_fields:
            messages = without_fields(messages, self._refused_fields)
        return self._cache_marks.add_to(messages) if self._cache_marks else messages

    def _adapt(self, error: ProviderError, sent: dict[str, Any], messages: list[Message]) -> str | None:
        """Stop sending what the provider has refused, if that is safe, and say what changed."""
        if change := self._provider.adapt(error):
            return change
        if "max_tokens" in sent and error.refuses("max_tokens"):
            self._limit_name = "max_completion_tokens"
            return "The model refuses max_tokens, so the limit is sent as max_completion_tokens."
        for name in sorted(providers_fields(messages)):
            if error.refuses(name):
                self._refused_fields.add(name)
                return f"The server sends {name} but refuses it back, so it is left out of the history."
        return None

    def _leave_out(self, error: ProviderError, request: Request, sent: dict[str, Any]) -> str | None:
        """Stop sending a field that the model lacks and can do without, and say so."""
        for name in optional_fields(request.parameters):
            if name in sent and (error.refuses(name) or error.refuses(OTHER_NAMES.get(name, name))):
                self._left_out |= {name, *(each for each, other in OTHER_NAMES.items() if other == name)}
                return warning_for(name, sent[name])
        return None

    async def _send(self, request: Request, messages: list[Message], parameters: dict[str, Any]) -> Answer:
        if texts := request.texts_to_embed:
            response, seconds_queued = await self._queue.wait_for(partial(self._post_embedding, texts))
            return Answer(
                read_embeddings(response.completion, len(texts)), parameters, seconds_queued, response.headers
            )
        body = {"messages": messages} | ({"tools": request.tools} if request.tools else {}) | parameters
        response, seconds_queued = await self._queue.wait_for(partial(self._post, body))
        return Answer(read_completion(response.completion), parameters, seconds_queued, response.headers)

    @abstractmethod
    async def _post(self, body: dict[str, Any]) -> Response:
        """Send a chat. `body` is in the form of a chat completion's request."""

    @abstractmethod
    async def _post_embedding(self, texts: list[str]) -> Response: ...

    @abstractmethod
    async def aclose(self) -> None: ...
