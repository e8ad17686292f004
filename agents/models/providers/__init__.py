"""Finds the provider that a model's name points to. Each provider's habits are in one module here."""

from functools import cache

from arena.agents.models.model_facts import facts_of
from arena.agents.models.providers.anthropic import Anthropic, Claude, is_claude
from arena.agents.models.providers.azure import Azure
from arena.agents.models.providers.base import Provider
from arena.agents.models.providers.bedrock import Amazon, Bedrock
from arena.agents.models.providers.gemini import Gemini, Vertex
from arena.agents.models.providers.ollama import Ollama
from arena.agents.models.providers.openai import OpenAI
from arena.agents.models.providers.others import (
    KEY_VARIABLES,
    BrowserSignIn,
    OpenRouter,
    SelfHosted,
    TakesNoReasoningBack,
)
from arena.agents.models.settings import ModelSettings

__all__ = ["PROVIDERS", "Provider", "provider_for"]

PROVIDERS: dict[str, type[Provider]] = {
    "anthropic": Anthropic,
    "azure": Azure,
    "bedrock": Bedrock,
    "gemini": Gemini,
    "openai": OpenAI,
    "openrouter": OpenRouter,
    **dict.fromkeys(("bedrock_mantle", "sagemaker", "sagemaker_chat", "sagemaker_nova"), Amazon),
    **dict.fromkeys(("vertex_ai", "vertex_ai_beta"), Vertex),
    **dict.fromkeys(("ollama", "ollama_chat"), Ollama),
    **dict.fromkeys(("hosted_vllm", "llamafile", "lm_studio"), SelfHosted),
    **dict.fromkeys(("cerebras", "groq"), TakesNoReasoningBack),
    **dict.fromkeys(("chatgpt", "github_copilot"), BrowserSignIn),
}


def provider_for(settings: ModelSettings) -> Provider:
    """Return the provider of the model in `settings`. Its name is empty if they point to none."""
    name = _provider_name(settings)
    provider_class: type = PROVIDERS.get(name, Provider)
    provider: Provider = provider_class(name, settings)
    if is_claude(provider.model_name) and provider.api == "litellm":
        provider = _serving_claude(provider_class)(name, settings)
    provider.key_variables = KEY_VARIABLES.get(name, provider.key_variables)
    return provider


def _provider_name(settings: ModelSettings) -> str:
    """Return the prefix of the model's name, or for a bare name its provider in the catalogue."""
    if settings.model is None:
        return ""
    prefix, slash, _ = settings.model.partition("/")
    if slash:
        return prefix
    if settings.base_url is not None:
        return "openai"
    listed: str = facts_of(settings.model).get("litellm_provider", "")
    # The catalogue splits some providers by family, as in vertex_ai-language-models.
    return listed.partition("-")[0].removesuffix("_converse")


@cache
def _serving_claude(provider_class: type) -> type[Provider]:
    """Add Claude's habits to a provider's own, since many providers serve Claude."""
    return type(f"{provider_class.__name__}Claude", (Claude, provider_class), {})
