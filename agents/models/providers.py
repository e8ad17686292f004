"""Which provider a model's name points to, and which client speaks to it."""

import re

from arena.agents.models.catalogue import facts_of
from arena.agents.models.settings import ModelSettings

# From this version on, OpenAI takes tools together with reasoning only through its Responses API.
_FIRST_RESPONSES_GPT = (5, 4)
_GPT_VERSION = re.compile(r"gpt-(\d+)(?:\.(\d+))?")


def provider_of(settings: ModelSettings) -> str | None:
    """The prefix of the model's name, or for a bare name its place in the catalogue."""
    if settings.model is None:
        return None
    prefix, slash, _ = settings.model.partition("/")
    if slash:
        return prefix
    if settings.base_url is not None:
        return "openai"
    listed: str | None = facts_of(settings.model).get("litellm_provider")
    # The catalogue splits some providers by family, as in vertex_ai-language-models.
    return listed and listed.partition("-")[0].removesuffix("_converse")


def name_at_provider(settings: ModelSettings) -> str:
    return (settings.model or "").split("/", 1)[-1]


def needs_responses_api(settings: ModelSettings) -> bool:
    if provider_of(settings) != "openai":
        return False
    name = name_at_provider(settings)
    if name.startswith("responses/"):
        return True
    if settings.base_url is not None:
        return False
    version = _GPT_VERSION.match(name)
    is_recent = version is not None and (int(version[1]), int(version[2] or 0)) >= _FIRST_RESPONSES_GPT
    return is_recent or facts_of(settings.model).get("mode") == "responses"


def uses_openai_client(settings: ModelSettings) -> bool:
    """The openai client serves chat completions at a fraction of litellm's CPU. litellm serves the rest."""
    return provider_of(settings) == "openai" and not needs_responses_api(settings)
