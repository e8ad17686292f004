"""The keys of an `[[entrants]]` table that concern its model."""

from enum import Enum, auto
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

T = TypeVar("T")

SAMPLING_PARAMETERS = ("temperature", "top_p", "seed")
# The standard tier, as requests name it.
STANDARD = "default"
# The fields of a request's body that choose a tier. Like `service_tier`, they are no part of an identity.
TIER_FIELDS = frozenset({"service_tier", "serviceTier"})


class Role(Enum):
    """What a setting does to an entrant's identity. One with no role is part of it."""

    # Part of it, and it decides a reply without showing in the request.
    REPLY = auto()
    # No part of it: how requests travel and what they may cost, but never what a model is asked.
    OPERATION = auto()


Sampling = Annotated[T, Role.REPLY]
Operational = Annotated[T, Role.OPERATION]


class Price(BaseModel):
    """US dollars per million tokens. Reading and writing the prompt cache cost `input` unless given."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cached_input: float | None = Field(default=None, ge=0)
    cache_write: float | None = Field(default=None, ge=0)
    # The share of these prices that a request costs at the flex tier. Without it, every tier costs them all.
    flex: float | None = Field(default=None, ge=0, le=1)


class ModelSettings(BaseModel):
    """An entrant's model, what it is sent, and how its requests travel."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)

    # Where requests go.
    model: Sampling[str | None] = None
    base_url: Operational[str | None] = None
    api_key_env: Operational[str | None] = None
    # What its server calls the model in replies, where that is not a spelling of `model`.
    served_as: Operational[str | list[str] | None] = None
    price: Operational[Price | None] = None
    # Azure only. `model` then names what is deployed, for its price and its ways.
    deployment: Operational[str | None] = None
    api_version: Operational[str | None] = None

    # Sent only when set.
    temperature: Sampling[float | None] = Field(default=None, ge=0)
    top_p: Sampling[float | None] = Field(default=None, gt=0, le=1)
    seed: Sampling[int | None] = None
    reasoning_effort: Sampling[str | None] = None
    max_tokens: Sampling[int | None] = Field(default=None, gt=0)
    extra_body: Sampling[dict[str, Any]] = {}

    # The tool loop.
    instructions: str = ""
    # A tournament file names a Markdown file. By the time that a model is asked, this is its text.
    playbook: str = ""
    tool_protocol: Literal["native", "text"] = "native"
    max_steps: int = Field(default=40, gt=0)
    # Unusable replies in a row before the stop falls to its default.
    max_tries: int = Field(default=4, gt=0)
    context_window: int | None = Field(default=None, gt=0)

    # How requests travel. None of these changes what a model is asked.
    service_tier: Operational[Literal["flex", "standard", "default", "priority"] | None] = None
    # How long the flex tier may turn a request away before it is sent at the standard tier. None is never.
    fallback_seconds: Operational[float | None] = Field(default=None, ge=0)
    cache_marks: Operational[bool | None] = None
    max_concurrency: Operational[int] = Field(default=16, gt=0)
    requests_per_minute: Operational[int | None] = Field(default=None, gt=0)
    tokens_per_minute: Operational[int | None] = Field(default=None, gt=0)
    request_timeout: Operational[float] = Field(default=1800, gt=0)
    # The wait before the first retry. Each further one doubles it.
    backoff_seconds: Operational[float] = Field(default=1, gt=0)
    # How long an outage is retried before the entrant's matches pause.
    outage_seconds: Operational[float] = Field(default=900, ge=0)


def tier_of(settings: ModelSettings) -> str | None:
    """Return the entrant's `service_tier` as requests name it."""
    return STANDARD if settings.service_tier == "standard" else settings.service_tier


def parameters_of(settings: ModelSettings) -> dict[str, Any]:
    """Return the request parameters that `settings` give a value."""
    names = (*SAMPLING_PARAMETERS, "reasoning_effort", "max_tokens", "extra_body")
    return {name: value for name in names if (value := getattr(settings, name)) not in (None, {})}


def own_parameters(settings: ModelSettings) -> set[str]:
    """Return the names of the request parameters that `settings` decide, with those in `extra_body`."""
    return parameters_of(settings).keys() | settings.extra_body.keys()
