"""Checks an entrant's model settings before any request is sent."""

import json
import re
from urllib.parse import urlsplit

from arena.agents.models.clients.base import NO_BACKGROUND, RESERVED_PARAMETERS
from arena.agents.models.keys import MissingKey, read_key
from arena.agents.models.model_facts import provider_names
from arena.agents.models.pricing import LIMIT_NAMES, has_price
from arena.agents.models.providers import Provider, provider_for
from arena.agents.models.settings import ModelSettings
from arena.agents.models.tiers import check_tier, check_tier_keys
from arena.engine.errors import BadInput, quote, suggest

# A long run of mixed case and digits is far likelier to be a key pasted in than a variable's name.
_VARIABLE_NAME = re.compile(r"[A-Z_][A-Z0-9_]*|[a-z_]+[0-9]{0,3}|[A-Za-z_][A-Za-z0-9_]{0,19}")
_EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")


def check_settings(settings: ModelSettings, *, needs_price: bool, own_client: bool) -> None:
    """Raise `BadInput` naming the first problem with a model's settings.

    Args:
        settings: The entrant's settings.
        needs_price: Whether a budget applies, so that the model must have a price.
        own_client: Whether the class overrides `complete`, so that `model` may be a mere label.
    """
    _check_base_url(settings.base_url)
    _check_key_variable(settings)
    _check_consistency(settings)
    check_tier_keys(settings)
    provider = provider_for(settings)
    if not own_client:
        if settings.model is None:
            raise BadInput('No model is named: add one, as in model = "openai/NAME", or override complete().')
        _check_provider(provider)
        _check_against_catalogue(provider)
        check_tier(provider)
        provider.check_parameters()
    if needs_price and not has_price(settings):
        raise BadInput(
            f"A budget needs the price of {quote(settings.model) if settings.model else 'this model'}: add "
            "price = { input = ..., output = ... } in US dollars per million tokens (0 if it is free). "
            f"{provider.price_advice}".strip()
        )


def check_embedding_settings(settings: ModelSettings, *, needs_price: bool) -> None:
    """Raise `BadInput` naming the first problem with an embedding model's `settings`.

    It must have a price if `needs_price`.
    """
    _check_base_url(settings.base_url)
    _check_key_variable(settings)
    provider = provider_for(settings)
    _check_provider(provider)
    if settings.base_url is None and provider.facts.get("mode", "embedding") != "embedding":
        raise BadInput(f"{quote(settings.model)} is not an embedding model.")
    if needs_price and not has_price(settings):
        raise BadInput("A budget needs its price: add `price`, in US dollars per million tokens.")


def _check_base_url(base_url: str | None) -> None:
    if base_url is None:
        return
    # The address is never quoted, since a wrong one may hold a secret.
    try:
        url = urlsplit(base_url)
        is_valid = url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or re.search(r"\s", base_url):
        raise BadInput("base_url must be an http or https address, such as http://127.0.0.1:8000/v1.")
    if url.username is not None or url.query or url.fragment:
        raise BadInput(
            "base_url is stored with the run, so it can't hold a login or a query: use api_key_env, and for "
            "Azure api_version."
        )
    if url.path.rstrip("/").endswith("/chat/completions"):
        raise BadInput("base_url must end before /chat/completions, which the client adds.")


def _check_key_variable(settings: ModelSettings) -> None:
    if settings.api_key_env is None:
        return
    if not _VARIABLE_NAME.fullmatch(settings.api_key_env):
        raise BadInput("api_key_env takes the name of an environment variable, such as MY_KEY, not the key.")
    _check_key_is_set(settings)


def _check_key_is_set(settings: ModelSettings) -> None:
    try:
        read_key(settings)
    except MissingKey as missing:
        raise BadInput(str(missing)) from None


def _check_consistency(settings: ModelSettings) -> None:
    for name in settings.extra_body:
        if name in RESERVED_PARAMETERS:
            raise BadInput(f"extra_body can't set {name!r}, which the client sets itself.")
        if name in LIMIT_NAMES:
            raise BadInput(f"Set max_tokens on the entrant, where budgets see it, not {name} in extra_body.")
    if settings.extra_body.get("background"):
        raise BadInput(f"extra_body {NO_BACKGROUND}")
    try:
        json.dumps(settings.extra_body, allow_nan=False)
    except (TypeError, ValueError):
        raise BadInput("extra_body is sent as JSON, so it can't hold a date, a time, nan or inf.") from None
    if settings.context_window and (settings.max_tokens or 0) >= settings.context_window:
        raise BadInput("max_tokens must be less than context_window, which also holds the prompt.")


def _check_provider(provider: Provider) -> None:
    settings, model = provider.settings, quote(provider.settings.model)
    if not (provider.name and provider.model_name.strip()):
        raise BadInput(f"model {model} is unknown: write it as provider/name, like openai/gpt-5.4.")
    if not provider.is_known:
        advice = (
            f"For an OpenAI-compatible server, write {quote(f'openai/{settings.model}')}."
            if settings.base_url
            else suggest(provider.name, provider_names())
        )
        raise BadInput(f"model {model} names an unknown provider, {quote(provider.name)}. {advice}")
    _check_key_is_set(settings)
    provider.check_address()
    if not (settings.base_url or settings.api_key_env or provider.key_variables):
        provider.check_own_credentials()


def _check_against_catalogue(provider: Provider) -> None:
    settings = provider.settings
    facts, model, effort = provider.facts, quote(settings.model), settings.reasoning_effort
    if effort is not None and effort not in _EFFORTS and settings.base_url is None:
        raise BadInput(f"reasoning_effort can't be {quote(effort)}. {suggest(effort, _EFFORTS)}")
    # Behind a base_url, a familiar name may be any model. What it refuses shows at the first request.
    if not facts or settings.base_url is not None:
        return
    if facts.get("mode", "chat") not in ("chat", "responses"):
        raise BadInput(f"{model} is for {facts['mode'].replace('_', ' ')}, not for chat.")
    if settings.tool_protocol == "native" and facts.get("supports_function_calling") is False:
        raise BadInput(f'{model} has no tool calling: set tool_protocol = "text".')
    if (longest := facts.get("max_output_tokens")) and (settings.max_tokens or 0) > longest:
        raise BadInput(
            f"{model} writes at most {longest} tokens, so max_tokens can't be {settings.max_tokens}."
        )
    if effort is not None and facts.get(f"supports_{effort}_reasoning_effort") is False:
        raise BadInput(f"{model} can't take reasoning_effort = {effort!r}.")
