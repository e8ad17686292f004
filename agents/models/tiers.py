"""Service tiers: which one a request asks for, and whether a provider has it."""

from arena.agents.models.messages import Request
from arena.agents.models.pricing import terms_asked_for
from arena.agents.models.providers import Provider
from arena.agents.models.settings import STANDARD, TIER_FIELDS, ModelSettings, tier_of
from arena.engine.errors import BadInput, quote

FLEX = "flex"
# Other words in which providers report the standard tier, and the priority tier.
_SAME_AS = {"standard": STANDARD, "on_demand": STANDARD, "fast": "priority"}


def is_flex(settings: ModelSettings, request: Request | None = None) -> bool:
    """Tell whether `request`, or without one the entrant, asks for the flex tier in any way."""
    return terms_asked_for(settings, request).get("service_tier") == FLEX


def may_fall_back(settings: ModelSettings) -> bool:
    """Tell whether a request that the flex tier turns away may be sent at the standard tier."""
    return settings.service_tier == FLEX and settings.fallback_seconds is not None


def at_standard_tier(settings: ModelSettings) -> ModelSettings:
    return settings.model_copy(update={"service_tier": STANDARD})


def may_have_ignored_flex(settings: ModelSettings, served: str, request: Request | None = None) -> bool:
    """Tell whether flex was asked for and no tier was named, as when a proxy or a user's client drops it."""
    return not served and is_flex(settings, request)


def warning_on_tier(settings: ModelSettings, served: str) -> str:
    """Return a warning if the tier that `served` a request is not the entrant's `service_tier`."""
    asked, served = tier_of(settings), _SAME_AS.get(served.lower(), served.lower())
    if may_have_ignored_flex(settings, served):
        return "Its server doesn't say that it served the flex tier, so it is priced at the standard tier."
    if not (asked and served) or asked in (served, STANDARD):
        return ""
    return f"A request for the {asked} tier was served at {quote(served)}, and costs that tier's price."


def check_tier_keys(settings: ModelSettings) -> None:
    """Raise `BadInput` if the keys that concern the tier contradict each other."""
    if settings.service_tier and (twice := TIER_FIELDS & settings.extra_body.keys()):
        raise BadInput(f"service_tier is set, so remove {min(twice)} from extra_body.")
    if settings.fallback_seconds is not None and settings.service_tier is None:
        raise BadInput('fallback_seconds needs service_tier = "flex".')
    if may_fall_back(settings) and settings.price and settings.price.flex is None:
        raise BadInput(
            "With fallback_seconds, requests cost two prices. Give the standard tier's as `price`, and add "
            "the share of it that flex costs, as in price = { input = 1, output = 4, flex = 0.5 }."
        )


def check_tier(provider: Provider) -> None:
    """Raise `BadInput` if the provider or the model is known to lack the entrant's `service_tier`."""
    settings, tier = provider.settings, tier_of(provider.settings)
    if tier in (None, STANDARD):
        return
    model = quote(settings.model)
    if not provider.has_tiers:
        raise BadInput(f"{model} has no {tier} tier at {provider.name}: remove service_tier.")
    # Behind a base_url, a familiar name may be any model.
    goes_by_catalogue = provider.facts and provider.lists_tiers and not (settings.base_url or settings.price)
    if goes_by_catalogue and f"input_cost_per_token_{tier}" not in provider.facts:
        raise BadInput(
            f"litellm's catalogue lists no {tier} tier for {model}: remove service_tier. If the model has "
            "gained one since, give its `price`."
        )
    provider.check_tier_address()
