"""What both clients share: choosing the parameters to send, the deadline, and prompt caching marks."""

import asyncio
from abc import ABC, abstractmethod
from typing import Any

from arena.agents.models.failures import ProviderError
from arena.agents.models.messages import Message, Reply, Request
from arena.agents.models.replies import read_completion, read_embeddings
from arena.agents.models.settings import ModelSettings

SAMPLING_PARAMETERS = ("temperature", "top_p", "seed")
# The client sets these itself. A second choice or a stream would also escape the budget.
RESERVED_PARAMETERS = frozenset(
    {"model", "messages", "tools", "stream", "n", "api_key", "api_base", "base_url"}
)


def parameters_of(settings: ModelSettings) -> dict[str, Any]:
    """Only those that the entrant has set."""
    names = (*SAMPLING_PARAMETERS, "reasoning_effort", "max_tokens", "extra_body")
    return {name: value for name in names if (value := getattr(settings, name)) not in (None, {})}


class Client(ABC):
    """Sends one request once. Retries, limits and money are the gateway's."""

    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._limit_name = "max_tokens"
        self._left_out: set[str] = set()

    def parameters_for(self, request: Request) -> dict[str, Any]:
        """The entrant's parameters under the request's own, as this model is known to take them."""
        if reserved := sorted(RESERVED_PARAMETERS & request.parameters.keys()):
            raise ValueError(f"A request can't set {reserved[0]!r}.")
        return {
            self._limit_name if name == "max_tokens" else name: value
            for name, value in (parameters_of(self._settings) | request.parameters).items()
            if name not in self._left_out and value is not None
        }

    def adapt(self, error: ProviderError, sent: dict[str, Any]) -> str | None:
        """Stop sending a parameter that the provider has refused, if that is safe, and say what changed."""
        if "max_tokens" in sent and error.refuses("max_tokens"):
            self._limit_name = "max_completion_tokens"
            return "The model refuses max_tokens, so the limit is sent as max_completion_tokens."
        for name in SAMPLING_PARAMETERS:
            if name in sent and error.refuses(name):
                self._left_out.add(name)
                return f"The model refuses {name} = {sent[name]}, so it plays with its own default."
        return None

    async def send(self, request: Request, parameters: dict[str, Any]) -> Reply:
        """Raises `ProviderError` for every way in which the provider can fail."""
        body: dict[str, Any] = {"messages": request.messages}
        if self._wants_cache_marks():
            body["messages"] = _with_cache_marks(request.messages)
        if request.tools:
            body["tools"] = request.tools
        try:
            # The libraries' own time-outs restart with each byte, so a trickle would never trip them.
            async with asyncio.timeout(self._settings.request_timeout):
                if texts := request.texts_to_embed:
                    return read_embeddings(await self._post_embedding(texts), len(texts))
                return read_completion(await self._post(body | parameters))
        except TimeoutError:
            raise ProviderError(None, f"no reply within {self._settings.request_timeout:g} s") from None

    def _wants_cache_marks(self) -> bool:
        return bool(self._settings.cache_marks)

    @abstractmethod
    async def _post(self, body: dict[str, Any]) -> Any:
        """The provider's answer, which should be a chat completion."""

    @abstractmethod
    async def _post_embedding(self, texts: list[str]) -> Any:
        """The provider's answer, which should be a list of embeddings."""

    @abstractmethod
    async def aclose(self) -> None: ...


def _with_cache_marks(messages: list[Message]) -> list[Message]:
    """Mark the prefix that every stop shares, and the conversation that the next step will repeat."""
    marked = list(messages)
    for position in {0, len(messages) - 1} if messages else ():
        if isinstance(text := messages[position].get("content"), str) and text:
            block = {"type": "text", "text": text, "cache_control": {"type": "ephemeral"}}
            marked[position] = messages[position] | {"content": [block]}
    return marked
