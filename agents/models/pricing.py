"""Works out how long a reply may be, the most that a request may cost, and what it did cost."""

from dataclasses import replace
from typing import Any

from arena.agents.models.messages import Request, Usage, compact_json
from arena.agents.models.model_facts import Rates
from arena.agents.models.providers import provider_for
from arena.agents.models.settings import ModelSettings, tier_of

# What sets a request's rates besides its model: `service_tier`, `speed` and `inference_geo`.
Terms = dict[str, str]

LIMIT_NAMES = ("max_tokens", "max_completion_tokens", "max_output_tokens")
# Room left for the reply where the entrant sets no max_tokens.
REPLY_SHARE_OF_WINDOW = 1 / 8
# Where neither the entrant nor the catalogue bounds a reply.
_LONGEST_UNLISTED = 8192
_TERM_NAMES = {name: name for name in ("service_tier", "speed", "inference_geo")} | {
    "serviceTier": "service_tier"
}


def load_catalogue(settings: ModelSettings) -> None:
    """Ask litellm now for all that the requests of an entrant with these `settings` will need of it."""
    provider = provider_for(settings)
    # Each answer is remembered, so asking is all that is needed.
    _ = provider.is_known, provider.facts, cost_of(settings, Usage())


def has_price(settings: ModelSettings) -> bool:
    """Tell whether `settings` give a price, or the catalogue has one for their model."""
    if settings.price is not None:
        return True
    facts = provider_for(settings).facts
    rates = (facts.get("tiered_pricing") or [facts])[0]
    return "input_cost_per_token" in rates and (
        "output_cost_per_token" in rates or facts.get("mode") == "embedding"
    )


def terms_asked_for(settings: ModelSettings, request: Request | None = None) -> Terms:
    """Return the terms that `request` asks for, or without one those of the entrant's `settings`."""
    parameters = request.parameters if request else {}
    given = {"service_tier": tier_of(settings)} | parameters
    given |= parameters.get("extra_body", settings.extra_body) or {}
    return {term: _plain_term(given[name]) for name, term in _TERM_NAMES.items() if given.get(name)}


def cost_of(
    settings: ModelSettings, usage: Usage, terms: Terms | None = None, *, now: bool = False
) -> float | None:
    """Return US dollars by the entrant's own price, or else the catalogue's, or None if neither has one.

    Args:
        settings: The entrant's settings.
        usage: The tokens to price.
        terms: The terms on which they are served. By default, those that the entrant asks for.
        now: Whether this hour's rates apply. Otherwise the peak rates do.
    """
    terms = terms_asked_for(settings) if terms is None else terms
    if (price := settings.price) is not None:
        share = price.flex if price.flex is not None and terms.get("service_tier") == "flex" else 1
        return Rates.of(price).cost(usage) * share
    if not has_price(settings):
        return None
    return provider_for(settings).listed_cost(usage, terms, now=now)


def worst_case_of(settings: ModelSettings, request: Request) -> float:
    """Return the most that `request` can cost an entrant with these `settings`, in US dollars.

    That is its cost if every byte were a token at the dearest rate, and the reply as long as it may be.
    """
    provider, written = provider_for(settings), _longest_reply(settings, request)
    read = provider.most_tokens_read(request.most_tokens, written)
    asks_lifetime = any(
        '"ttl"' in text for text in (*request.parts, compact_json([settings.extra_body, request.parameters]))
    )
    prompts = (
        Usage(read, 0, written),
        Usage(read, read, written),
        Usage(read, 0, written, read, long_cache_write_tokens=read if asks_lifetime else 0),
    )
    # A provider may serve a request at its usual tier, and an account may be set to the US alone.
    asked = {"inference_geo": "us"} | terms_asked_for(settings, request)
    tiers = {"", asked.get("service_tier", "")}
    thoughts = (0, written) if "output_cost_per_reasoning_token" in provider.facts else (0,)
    return max(
        cost_of(settings, replace(usage, reasoning_tokens=thought), asked | {"service_tier": tier}) or 0
        for usage in prompts
        for thought in thoughts
        for tier in tiers
    )


def reply_limit_for_budget(settings: ModelSettings, request: Request) -> int | None:
    """Return the limit that `request` must be given to keep within its reservation, if it needs one."""
    if _is_reply_bounded(settings, request) or not cost_of(settings, Usage(output_tokens=1)):
        return None
    return _longest_reply(settings, request)


def longest_reply_set(settings: ModelSettings, request: Request) -> int | None:
    """Return the limit on a reply's tokens that the entrant or the request sets. Of several, the highest."""
    given: dict[str, Any] = {"max_tokens": settings.max_tokens} | request.parameters
    tables = given, given.get("extra_body") or {}
    return max((table[name] for table in tables for name in LIMIT_NAMES if table.get(name)), default=None)


def _longest_reply(settings: ModelSettings, request: Request) -> int:
    """Return the most tokens that the reply can have under a budget."""
    provider = provider_for(settings)
    listed = provider.facts.get("max_output_tokens")
    if longest := longest_reply_set(settings, request) or provider.default_reply_limit() or listed:
        return int(longest)
    if window := settings.context_window:
        return max(window - request.most_tokens, int(window * REPLY_SHARE_OF_WINDOW), 1)
    return _LONGEST_UNLISTED


def _is_reply_bounded(settings: ModelSettings, request: Request) -> bool:
    """Tell whether the reply will keep to `_longest_reply` with no further limit sent."""
    if request.texts_to_embed or longest_reply_set(settings, request):
        return True
    # Behind a base_url, a familiar name may be any model. A user's own client knows nothing of our default.
    provider = provider_for(settings)
    is_listed = settings.base_url is None and "max_output_tokens" in provider.facts
    return is_listed and not provider.default_reply_limit()


def _plain_term(value: object) -> str:
    """Return a term's plain name, which may be written as {"type": "flex"} or as SERVICE_TIER_FLEX."""
    return str(value.get("type") if isinstance(value, dict) else value).lower().removeprefix("service_tier_")
