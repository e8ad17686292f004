"""Every other provider, through litellm. It writes the request, and we read what we can of the response."""

from copy import deepcopy
from typing import Any

from arena.agents.models.backlog import Served
from arena.agents.models.block_order import in_order, note_order
from arena.agents.models.client import Client, parameters_of
from arena.agents.models.connection import read_body
from arena.agents.models.failures import ProviderError
from arena.agents.models.keys import ambient_openai_headers, read_key
from arena.agents.models.litellm_start import litellm, watching
from arena.agents.models.messages import Message
from arena.agents.models.model_facts import facts_of
from arena.agents.models.providers import OLLAMA, name_at_provider, name_to_send, provider_of
from arena.agents.models.settings import ModelSettings

# Given no key, litellm would send the provider's usual one to the entrant's base_url.
_NO_KEY = "no-key"
# Ollama's own default, 4,096 on most machines, doesn't hold a long world's stop.
_OLLAMA_WINDOW = 32_768


class LiteLLMClient(Client):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings)
        self._provider = provider_of(settings)
        self._route: dict[str, Any] = {}
        if self._provider in OLLAMA:
            # litellm's plain `ollama` would imitate tools in a prompt of its own.
            self._provider = "ollama_chat"
            self._defaults["num_ctx"] = settings.context_window or _OLLAMA_WINDOW
            # Of a model that it doesn't list, litellm asks Ollama in calls that block the event loop.
            listing = {"litellm_provider": "ollama", "mode": "chat", "supports_function_calling": True}
            litellm.model_cost.setdefault(f"ollama/{name_to_send(settings)}", listing)
        elif self._provider == "bedrock":
            # Unasked, it stops at 4,096 tokens, where other providers allow the model's longest reply.
            self._defaults["max_tokens"] = facts_of(settings.model).get("max_output_tokens")
        elif self._provider == "azure":
            self._route = {
                "api_version": settings.api_version,
                "base_model": settings.deployment and settings.model,
            }

    def _wants_cache_marks(self) -> bool:
        # Claude caches only what is marked. Others cache unasked, and Gemini bills marks as storage.
        chosen = self._settings.cache_marks
        return "claude" in name_at_provider(self._settings).lower() if chosen is None else chosen

    def _adapt(self, error: ProviderError, sent: dict[str, Any], messages: list[Message]) -> str | None:
        if provider_of(self._settings) == "ollama" and error.refuses("tools") and "registry" in error.text:
            self._provider = "ollama"
            return 'The model has no tool calling, so litellm imitates it. Try tool_protocol = "text".'
        return super()._adapt(error, sent, messages)

    async def _post(self, body: dict[str, Any]) -> Served:
        body = body | {"messages": [part for message in body["messages"] for part in in_order(message)]}
        if self._provider in OLLAMA:
            # Ollama would drop the start of a long prompt, which is the rulebook, and say nothing.
            body["extra_body"] = {"truncate": False} | body.get("extra_body", {})
        raw, translated = await self._call(litellm.acompletion, self._provider, body | {"drop_params": False})
        return Served(raw, _completion(raw, translated))

    async def _post_embedding(self, texts: list[str]) -> Served:
        return Served(*await self._call(litellm.aembedding, provider_of(self._settings), {"input": texts}))

    async def _call(self, function: Any, provider: str | None, body: dict[str, Any]) -> tuple[Any, Any]:
        """The response's own JSON, and litellm's translation. Either may be None."""
        settings = self._settings
        key = read_key(settings) or (_NO_KEY if settings.base_url else None)
        if settings.base_url and (ambient := ambient_openai_headers()):
            # litellm reaches some providers through the openai library, which would add these.
            covered = {name: f"Bearer {key}" if name.lower() == "authorization" else "" for name in ambient}
            body["extra_headers"] = covered | body.get("extra_headers", {})
        translated, failure = None, None
        with watching() as traffic:
            try:
                response = await function(
                    model=f"{provider}/{name_to_send(settings)}",
                    api_base=settings.base_url,
                    api_key=key,
                    # The backlog keeps the real deadline, which moves while a request queues.
                    timeout=settings.request_timeout * (settings.max_concurrency + 1),
                    max_retries=0,
                    # litellm edits messages and schemas in place, and ours are the record.
                    **{name: value for name, value in self._route.items() if value} | deepcopy(body),
                )
                translated = response.model_dump(exclude_none=True, warnings=False)
            except Exception as error:
                failure = error
        if isinstance(traffic.outcome, ProviderError):
            raise traffic.outcome from None
        if traffic.outcome is not None:
            return read_body(traffic.outcome), translated
        if failure is None:
            return None, translated
        # No response came: litellm refused the request itself, or could not connect.
        text = str(failure).partition("Traceback (most recent call last)")[0]
        status = getattr(failure, "status_code", None)
        raise ProviderError(status if isinstance(status, int) and status < 500 else None, text)

    async def aclose(self) -> None:
        """litellm's connections are shared by the whole process, and it closes them at exit."""


def _completion(raw: Any, translated: Any) -> Any:
    """The provider's own completion where it is one, and else litellm's with what that leaves out."""
    match raw, translated:
        case {"choices": [{"message": {"content": list()}}, *_]}, dict():
            # Only litellm can send typed parts, such as Mistral's thinking, back again.
            return raw | {"choices": [raw["choices"][0] | {"message": translated["choices"][0]["message"]}]}
        case {"choices": _}, _:
            return raw
        case {"candidates": [{"finishReason": str(reason)}, *_], "usageMetadata": dict(counts)}, None:
            # litellm raises where Gemini wrote nothing usable, but the thinking behind that is billed.
            usage = {
                "prompt_tokens": counts.get("promptTokenCount"),
                "total_tokens": counts.get("totalTokenCount"),
            }
            usage["prompt_tokens_details"] = {"cached_tokens": counts.get("cachedContentTokenCount")}
            choice = {"message": {}, "finish_reason": "error", "native_finish_reason": reason}
            return {"model": raw.get("modelVersion"), "choices": [choice], "usage": usage}
        case dict(), {"choices": [choice, *_]}:
            own = {"model": raw.get("model") or raw.get("modelVersion") or translated.get("model")}
            native = choice.get("provider_specific_fields", {}).get("native_finish_reason")
            choice |= {"message": note_order(choice["message"], raw), "native_finish_reason": native}
            return translated | own | {"choices": [choice]}
    return translated or raw


def missing_variables(settings: ModelSettings) -> list[str]:
    missing: list[str] = litellm.validate_environment(settings.model)["missing_keys"]
    return missing


def refused_parameter(settings: ModelSettings) -> str | None:
    """The first of the entrant's parameters that litellm would refuse to send to this model."""
    accepted: dict[str, Any] = {}
    for name, value in parameters_of(settings).items():
        accepted[name] = value
        try:
            litellm.get_optional_params(
                name_at_provider(settings),
                custom_llm_provider=provider_of(settings),
                drop_params=False,
                **accepted,
            )
        except (litellm.exceptions.BadRequestError, ValueError):
            return name
    return None
