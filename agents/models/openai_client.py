"""OpenAI, and every server that speaks its chat completions, through the openai library."""

import json
from typing import Any

import openai

from arena.agents.models.catalogue import facts_of
from arena.agents.models.client import Client
from arena.agents.models.failures import ProviderError
from arena.agents.models.keys import ambient_openai_headers, read_key
from arena.agents.models.providers import name_at_provider
from arena.agents.models.settings import ModelSettings

_CONNECT_SECONDS = 20


class OpenAIClient(Client):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings)
        # OpenAI's reasoning models refuse the old name, and many other servers ignore the new one.
        if settings.base_url is None or facts_of(settings.model).get("supports_reasoning"):
            self._limit_name = "max_completion_tokens"
        self._withheld_headers = ambient_openai_headers() if settings.base_url else []
        self._library = openai.AsyncOpenAI(
            # Given no key, the library would read OPENAI_API_KEY. Each request sets its own header.
            api_key="unused",
            base_url=settings.base_url,
            max_retries=0,
            timeout=openai.Timeout(None, connect=_CONNECT_SECONDS),
        )

    async def _post(self, body: dict[str, Any]) -> Any:
        return await self._post_to("/chat/completions", body)

    async def _post_embedding(self, texts: list[str]) -> Any:
        return await self._post_to("/embeddings", {"input": texts})

    async def _post_to(self, path: str, body: dict[str, Any]) -> Any:
        key = read_key(self._settings)
        headers: dict[str, Any] = dict.fromkeys(self._withheld_headers, openai.omit)
        headers["Authorization"] = f"Bearer {key}" if key else openai.omit
        extra_body = body.pop("extra_body", {})
        whole = {"model": name_at_provider(self._settings), **body, **extra_body}
        try:
            # `post` skips the typed layer, which is slow on long prompts and drops fields it doesn't know.
            answer = await self._library.post(
                path,
                content=json.dumps(whole, separators=(",", ":"), allow_nan=False).encode(),
                options={"headers": headers},
                cast_to=bytes,
            )
        except openai.APIStatusError as error:
            raise ProviderError(error.status_code, error.response.text, error.response.headers) from None
        except openai.APIConnectionError as error:
            raise ProviderError(None, f"connection failed: {error.__cause__ or error!r}") from None
        try:
            return json.loads(answer)
        except ValueError:
            return answer.decode(errors="replace")

    async def aclose(self) -> None:
        await self._library.close()
