"""OpenAI, and every server that speaks its chat completions or its Responses, through the openai library."""

import json
from collections.abc import Callable
from typing import Any

import httpx2
import openai

from arena.agents.models.backlog import Served
from arena.agents.models.client import Answer, Client
from arena.agents.models.connection import read_body, send_bounded
from arena.agents.models.failures import ProviderError
from arena.agents.models.keys import ambient_openai_headers, read_key
from arena.agents.models.messages import Message, Request
from arena.agents.models.model_facts import facts_of
from arena.agents.models.providers import azure_endpoint, name_to_send, provider_of
from arena.agents.models.responses import to_completion, to_responses
from arena.agents.models.settings import ModelSettings

_CONNECT_SECONDS = 20


class _Connection(openai.DefaultAsyncHttpxClient):
    async def send(self, request: Any, **options: Any) -> Any:
        return await send_bounded(super().send, request, **options)


class OpenAIClient(Client):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings)
        # OpenAI's reasoning models refuse the old name, and many other servers ignore the new one.
        if settings.base_url is None or facts_of(settings.model).get("supports_reasoning"):
            self._limit_name = "max_completion_tokens"
        self._is_azure = provider_of(settings) == "azure"
        base_url = f"{azure_endpoint(settings)}/openai/v1" if self._is_azure else settings.base_url
        self._withheld_headers = ambient_openai_headers() if base_url else []
        self._library = openai.AsyncOpenAI(
            # Given no key, the library would read OPENAI_API_KEY. Each request sets its own header.
            api_key="unused",
            base_url=base_url,
            max_retries=0,
            timeout=openai.Timeout(None, connect=_CONNECT_SECONDS),
            http_client=_Connection(),
        )

    async def _post(self, body: dict[str, Any]) -> Served:
        raw = await self._post_to("/chat/completions", _with_extras(body))
        return Served(raw, raw)

    async def _post_embedding(self, texts: list[str]) -> Served:
        raw = await self._post_to("/embeddings", {"input": texts})
        return Served(raw, raw)

    async def _post_to(self, path: str, body: dict[str, Any]) -> Any:
        key = read_key(self._settings)
        headers: dict[str, Any] = dict.fromkeys([*self._withheld_headers, "Authorization"], openai.omit)
        if key:
            headers |= {"api-key": key} if self._is_azure else {"Authorization": f"Bearer {key}"}
        whole = {"model": name_to_send(self._settings), **body}
        try:
            # `post` skips the typed layer, which is slow on long prompts and drops fields it doesn't know.
            response = await self._library.post(
                path,
                content=json.dumps(whole, separators=(",", ":"), allow_nan=False).encode(),
                options={"headers": headers},
                cast_to=httpx2.Response,
            )
        except openai.APIStatusError as error:
            response = error.response
        except openai.APIConnectionError as error:
            if isinstance(error.__cause__, ProviderError):
                raise error.__cause__ from None
            raise ProviderError(None, f"connection failed: {error.__cause__ or error!r}") from None
        return read_body(response)

    async def aclose(self) -> None:
        await self._library.close()


class ResponsesClient(OpenAIClient):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings)
        self._limit_name = "max_output_tokens"
        self._left_out.add("seed")
        facts = facts_of(settings.model)
        if facts.get("supports_reasoning", not facts):
            self._defaults["include"] = ["reasoning.encrypted_content"]

    async def ask(self, request: Request, warn: Callable[[str], None]) -> Answer:
        if request.parameters.get("seed", self._settings.seed) is not None:
            warn("The Responses API takes no seed, so none is sent.")
        return await super().ask(request, warn)

    def _adapt(self, error: ProviderError, sent: dict[str, Any], messages: list[Message]) -> str | None:
        if "include" in sent and error.refuses("Encrypted content"):
            self._left_out.add("include")
            return "The model has no encrypted reasoning to give, so none is asked for."
        return super()._adapt(error, sent, messages)

    async def _post(self, body: dict[str, Any]) -> Served:
        raw = await self._post_to("/responses", to_responses(_with_extras(body)))
        return Served(raw, to_completion(raw))


def _with_extras(body: dict[str, Any]) -> dict[str, Any]:
    extras: dict[str, Any] = body.get("extra_body", {})
    return {name: value for name, value in body.items() if name != "extra_body"} | extras
