"""What a request may cost, and what it did."""

import re
from typing import Any

from arena.agents.models.catalogue import facts_of
from arena.agents.models.messages import Reply, Request, Usage
from arena.agents.models.settings import ModelSettings, Price

BYTES_PER_TOKEN = 4
_MILLION = 1_000_000
# Providers add chat markup and their own words on tool use to the prompt that we send.
_ADDED_PROMPT_TOKENS = 600
# Stands in for the longest reply where neither the entrant nor the catalogue bounds it.
_ASSUMED_LONGEST_REPLY = 8192
_LONG_PROMPT_TIER = re.compile(r"input_cost_per_token(_above_(\d+)k_tokens)")


def price_of(settings: ModelSettings, input_tokens: int = 0) -> Price | None:
    """The entrant's own price, or else the catalogue's for a prompt of this length."""
    if settings.price is not None:
        return settings.price
    facts = facts_of(settings.model)
    if "input_cost_per_token" not in facts or "output_cost_per_token" not in facts:
        return None
    tiers = [(int(tier[2]) * 1000, tier[1]) for key in facts if (tier := _LONG_PROMPT_TIER.fullmatch(key))]
    _, suffix = max((tier for tier in tiers if input_tokens > tier[0]), default=(0, ""))

    def rate(key: str) -> Any:
        per_token = facts.get(key + suffix, facts.get(key))
        return None if per_token is None else round(per_token * _MILLION, 9)

    return Price(
        input=rate("input_cost_per_token"),
        output=rate("output_cost_per_token"),
        cached_input=rate("cache_read_input_token_cost"),
        cache_write=rate("cache_creation_input_token_cost"),
    )


def cost_of(settings: ModelSettings, usage: Usage) -> float | None:
    price = price_of(settings, usage.input_tokens)
    if price is None:
        return None
    fresh_tokens = max(usage.input_tokens - usage.cached_tokens - usage.cache_write_tokens, 0)
    return (
        fresh_tokens * price.input
        + usage.cached_tokens * (price.input if price.cached_input is None else price.cached_input)
        + usage.cache_write_tokens * (price.input if price.cache_write is None else price.cache_write)
        + usage.output_tokens * price.output
    ) / _MILLION


def worst_case_of(settings: ModelSettings, request: Request) -> float:
    """The cost if every byte were a token at the dearest rate, and the reply as long as it may be."""
    input_tokens = request.size + _ADDED_PROMPT_TOKENS
    price = price_of(settings, input_tokens)
    if price is None:
        return 0.0
    output_tokens: int = (
        request.parameters.get("max_completion_tokens")
        or request.parameters.get("max_tokens")
        or settings.max_tokens
        or facts_of(settings.model).get("max_output_tokens")
        or settings.context_window
        or _ASSUMED_LONGEST_REPLY
    )
    dearest_input = max(price.input, price.cached_input or 0, price.cache_write or 0)
    return (input_tokens * dearest_input + output_tokens * price.output) / _MILLION


def estimate_usage(request: Request, reply: Reply) -> Usage:
    """Our own count, for a provider that reports none."""
    written = [reply.text, reply.reasoning, *(f"{call.name}{call.arguments}" for call in reply.tool_calls)]
    return Usage(
        input_tokens=request.size // BYTES_PER_TOKEN,
        output_tokens=len("".join(written).encode(errors="replace")) // BYTES_PER_TOKEN,
    )
