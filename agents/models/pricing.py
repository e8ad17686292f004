"""What a request may cost, and what it did."""

import re
from datetime import datetime
from typing import Any

from arena.agents.models.messages import Request, Usage
from arena.agents.models.model_facts import facts_of
from arena.agents.models.settings import ModelSettings, Price

_MILLION = 1_000_000
# Providers add chat markup and their own words on tool use to the prompt that we send.
_ADDED_PROMPT_TOKENS = 600
# Stands in for the longest reply where neither the entrant nor the catalogue bounds it.
_ASSUMED_LONGEST_REPLY = 8192
_LONG_PROMPT_STEP = re.compile(r"input_cost_per_token(_above_(\d+)k_tokens)")


def price_of(
    settings: ModelSettings, input_tokens: int = 0, tier: str = "", at: datetime | None = None
) -> Price | None:
    """The entrant's own price, or else the catalogue's for this length of prompt, service tier and time."""
    if settings.price is not None:
        return settings.price
    facts = facts_of(settings.model)
    if "input_cost_per_token" not in facts or "output_cost_per_token" not in facts:
        return None
    if at and _is_within(facts.get("off_peak_pricing", {}), at):
        facts = facts | facts["off_peak_pricing"]
    steps = [(int(step[2]) * 1000, step[1]) for key in facts if (step := _LONG_PROMPT_STEP.fullmatch(key))]
    _, long = max((step for step in steps if input_tokens > step[0]), default=(0, ""))

    def rate(key: str) -> Any:
        keys = (f"{key}{long}_{tier}", f"{key}_{tier}", f"{key}{long}", key)
        return next((round(facts[each] * _MILLION, 9) for each in keys if facts.get(each) is not None), None)

    return Price(
        input=rate("input_cost_per_token"),
        output=rate("output_cost_per_token"),
        cached_input=rate("cache_read_input_token_cost"),
        cache_write=rate("cache_creation_input_token_cost"),
    )


def cost_of(
    settings: ModelSettings, usage: Usage, tier: str = "", at: datetime | None = None
) -> float | None:
    price = price_of(settings, usage.input_tokens, tier, at)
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
    output_tokens: int = (
        longest_reply_set(settings, request)
        or facts_of(settings.model).get("max_output_tokens")
        or settings.context_window
        or _ASSUMED_LONGEST_REPLY
    )
    # A provider may serve a request at its usual tier, whichever was asked for.
    prices = [price_of(settings, input_tokens, tier) for tier in {"", tier_asked_for(settings, request)}]
    return (
        max(
            (
                input_tokens * max(price.input, price.cached_input or 0, price.cache_write or 0)
                + output_tokens * price.output
                for price in prices
                if price
            ),
            default=0,
        )
        / _MILLION
    )


def longest_reply_set(settings: ModelSettings, request: Request) -> int | None:
    given = request.parameters
    return given.get("max_completion_tokens") or given.get("max_tokens") or settings.max_tokens


def tier_asked_for(settings: ModelSettings, request: Request | None = None) -> str:
    return str((settings.extra_body | (request.parameters if request else {})).get("service_tier") or "")


def _is_within(hours: dict[str, Any], at: datetime) -> bool:
    """The catalogue gives spans of UTC such as 16:30-00:30, for every day or in windows of weekdays."""
    now = f"{at:%H:%M}"
    for window in [hours, *hours.get("windows", ())]:
        spans = window.get("hours_utc", [])
        for start, end in (span.split("-") for span in ([spans] if isinstance(spans, str) else spans)):
            is_now = start <= now < end if start < end else not end <= now < start
            if is_now and at.isoweekday() in window.get("weekdays", range(1, 8)):
                return True
    return False
