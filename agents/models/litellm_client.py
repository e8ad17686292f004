"""Every other provider, through litellm. Nothing else imports it, since it must be set up first."""

import os
import re
import warnings
from copy import deepcopy
from typing import Any

from arena.agents.models.client import Client, parameters_of
from arena.agents.models.failures import ProviderError
from arena.agents.models.keys import ambient_openai_headers, read_key
from arena.agents.models.providers import name_at_provider, needs_responses_api, provider_of
from arena.agents.models.settings import ModelSettings

# Left to itself, litellm fetches tables from GitHub as it is imported, and loads any .env file it finds.
os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
os.environ.setdefault("LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS", "True")
os.environ.setdefault("LITELLM_MODE", "PRODUCTION")

import litellm
from litellm.exceptions import BadRequestError
from litellm.litellm_core_utils.exception_mapping_utils import provider_origin_status

litellm.disable_hf_tokenizer_download = True
# Otherwise each error prints an advertisement to standard output, where our data goes.
litellm.suppress_debug_info = True
# pydantic's remark on litellm's own Gemini types, about which a user can do nothing.
warnings.filterwarnings("ignore", message=".* using the `ReadOnly` qualifier")

# Given no key, litellm would send the provider's usual one to the entrant's base_url.
_NO_KEY = "no-key"
# litellm reports an HTTP 200 that it can't read as a 422, as though the request were at fault.
_UNREADABLE_BODY = re.compile(r"Error converting to valid response block|Unable to get json response")


class LiteLLMClient(Client):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings)
        name = name_at_provider(settings)
        if needs_responses_api(settings):
            name = "responses/" + name.removeprefix("responses/")
        self._model = f"{provider_of(settings)}/{name}"

    def _wants_cache_marks(self) -> bool:
        # Claude caches only what is marked. Others cache unasked, and Gemini bills marks as storage.
        chosen = self._settings.cache_marks
        return "claude" in self._model.lower() if chosen is None else chosen

    async def _post(self, body: dict[str, Any]) -> Any:
        return await self._call(litellm.acompletion, body | {"drop_params": False})

    async def _post_embedding(self, texts: list[str]) -> Any:
        return await self._call(litellm.aembedding, {"input": texts})

    async def _call(self, function: Any, body: dict[str, Any]) -> Any:
        settings = self._settings
        key = read_key(settings) or (_NO_KEY if settings.base_url else None)
        if settings.base_url and (ambient := ambient_openai_headers()):
            # litellm reaches some providers through the openai library, which would add these.
            covered = {name: f"Bearer {key}" if name.lower() == "authorization" else "" for name in ambient}
            body["extra_headers"] = covered | body.get("extra_headers", {})
        try:
            response = await function(
                model=self._model,
                api_base=settings.base_url,
                api_key=key,
                timeout=settings.request_timeout,
                max_retries=0,
                # litellm edits messages and schemas in place, and ours are the record.
                **deepcopy(body),
            )
        except Exception as error:
            raise _provider_error(error) from None
        return response.model_dump(exclude_none=True, warnings=False)

    async def aclose(self) -> None:
        """litellm's connections are shared by the whole process, and it closes them at exit."""


def _provider_error(error: Exception) -> ProviderError:
    """Undo what litellm's mapping hides: it renumbers some statuses, and invents others."""
    text = str(error).partition("Traceback (most recent call last)")[0]
    status = provider_origin_status(error) or getattr(error, "status_code", None)
    if _UNREADABLE_BODY.search(text):
        status = 200
    return ProviderError(status, text, getattr(error, "litellm_response_headers", None))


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
        except (BadRequestError, ValueError):
            return name
    return None
