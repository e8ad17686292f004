"""An entrant's API key: where it is read from, and keeping it out of every text that is stored."""

import os
import re

from arena.agents.models.providers import provider_of
from arena.agents.models.settings import ModelSettings
from arena.agents.redaction import blank_keys

# The first variable that is set holds the key. Providers not named here find their own through litellm.
KEY_VARIABLES = {
    "anthropic": ["ANTHROPIC_API_KEY"],
    "azure": ["AZURE_API_KEY", "AZURE_OPENAI_API_KEY"],
    "cerebras": ["CEREBRAS_API_KEY"],
    "cohere": ["COHERE_API_KEY", "CO_API_KEY"],
    "cohere_chat": ["COHERE_API_KEY", "CO_API_KEY"],
    "dashscope": ["DASHSCOPE_API_KEY"],
    "deepinfra": ["DEEPINFRA_API_KEY"],
    "deepseek": ["DEEPSEEK_API_KEY"],
    "fireworks_ai": ["FIREWORKS_API_KEY", "FIREWORKS_AI_API_KEY"],
    "gemini": ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
    "groq": ["GROQ_API_KEY"],
    "huggingface": ["HF_TOKEN", "HUGGINGFACE_API_KEY"],
    "minimax": ["MINIMAX_API_KEY"],
    "mistral": ["MISTRAL_API_KEY"],
    "moonshot": ["MOONSHOT_API_KEY"],
    "openai": ["OPENAI_API_KEY"],
    "openrouter": ["OPENROUTER_API_KEY"],
    "perplexity": ["PERPLEXITYAI_API_KEY", "PERPLEXITY_API_KEY"],
    "sambanova": ["SAMBANOVA_API_KEY"],
    "together_ai": ["TOGETHER_API_KEY", "TOGETHERAI_API_KEY", "TOGETHER_AI_API_KEY"],
    "xai": ["XAI_API_KEY"],
    "zai": ["ZAI_API_KEY"],
}
_AWS = ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_BEARER_TOKEN_BEDROCK"]
_GOOGLE_CLOUD = ["GOOGLE_APPLICATION_CREDENTIALS", "VERTEXAI_CREDENTIALS"]
# These sign in with the machine's cloud identity, which may need no variable at all.
CLOUD_VARIABLES = {
    "bedrock": _AWS,
    "bedrock_mantle": _AWS,
    "sagemaker": _AWS,
    "sagemaker_chat": _AWS,
    "vertex_ai": _GOOGLE_CLOUD,
}

_LONGEST_ERROR = 500
# Providers also echo keys in part, as in sk-proj-****abcd.
_LIKE_A_KEY = re.compile(r"\bsk-[\w*.-]{6,}|\b[\w-]{1,20}\*{3,}[\w-]*|\*{3,}[\w-]+")


class MissingKey(Exception):
    """The entrant needs a key that this process's environment does not hold."""


def key_variables(settings: ModelSettings) -> list[str]:
    """The environment variables that the entrant's client may read its key from."""
    if settings.api_key_env is not None:
        return [settings.api_key_env]
    provider = provider_of(settings)
    # A provider's usual key is for that provider's own host, never for an entrant's base_url.
    if provider is None or settings.base_url is not None:
        return []
    return list(
        KEY_VARIABLES.get(provider) or CLOUD_VARIABLES.get(provider) or [f"{provider.upper()}_API_KEY"]
    )


def read_key(settings: ModelSettings) -> str | None:
    """The key to send, or None where there is none to send or litellm finds its own."""
    if settings.api_key_env is None and provider_of(settings) not in KEY_VARIABLES:
        return None
    variables = key_variables(settings)
    for variable in variables:
        if key := os.environ.get(variable, "").strip():
            if not (key.isascii() and key.isprintable()):
                raise MissingKey(f"The environment variable {variable} holds characters that no API key has.")
            return key
    if variables:
        raise MissingKey(f"Set the environment variable {' or '.join(variables)} to the API key.")
    return None


def key_advice(settings: ModelSettings) -> str:
    variables = " or ".join(key_variables(settings))
    advice = f"Check the key in {variables}" if variables else "Name a key with api_key_env"
    return f"The provider refused access. {advice}."


def ambient_openai_headers() -> list[str]:
    """Headers that the openai library fills from the environment. They are for OpenAI's eyes only."""
    account = {"OPENAI_ORG_ID": "OpenAI-Organization", "OPENAI_PROJECT_ID": "OpenAI-Project"}
    custom = [
        line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n")
    ]
    return [header for variable, header in account.items() if variable in os.environ] + list(
        filter(None, custom)
    )


def redact(text: str, settings: ModelSettings, longest: int = _LONGEST_ERROR) -> str:
    """An error's text, fit to store: one short line without the key."""
    text = blank_keys(text, key_variables(settings))
    line = _LIKE_A_KEY.sub("[key]", " ".join(text.encode(errors="replace").decode().split()))
    return line if len(line) <= longest else line[:longest] + "..."
