"""What litellm knows of models and providers, read from its data files: importing it takes seconds."""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

_MODELS_FILE = "model_prices_and_context_window_backup.json"
_PROVIDERS_FILE = "provider_endpoints_support_backup.json"


@cache
def facts_of(model: str | None) -> dict[str, Any]:
    """A model's prices, limits and abilities, under litellm's keys. Empty for an unknown model."""
    if model is None:
        return {}
    models = _read(_MODELS_FILE)

    def entry(name: str) -> dict[str, Any]:
        found: dict[str, Any] = models.get(name, {})
        return entry(found["alias_of"]) if "alias_of" in found else found

    if exact := entry(model):
        return exact
    # The first providers' models are listed without a prefix.
    provider, _, name = model.partition("/")
    bare = entry(name.removeprefix("responses/"))
    return bare if bare.get("litellm_provider", "").startswith(provider) else {}


@cache
def known_providers() -> frozenset[str]:
    return frozenset(_read(_PROVIDERS_FILE)["providers"])


@cache
def _read(file_name: str) -> dict[str, Any]:
    package = find_spec("litellm")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("litellm is not installed. Reinstall touchline-arena.")
    data: dict[str, Any] = json.loads(Path(package.origin).with_name(file_name).read_bytes())
    return data
