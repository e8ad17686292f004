"""The keys of an `[[entrants]]` table that concern its model."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field


class Price(BaseModel):
    """US dollars per million tokens."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)

    input: float = Field(ge=0)
    output: float = Field(ge=0)


class ModelSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)

    model: str | None = None
    base_url: str | None = None
    api_key_env: str | None = None
    price: Price | None = None
    temperature: float | None = None
    reasoning_effort: str | None = None
    max_tokens: int | None = Field(None, gt=0)
    extra_body: dict[str, Any] = {}
    instructions: str = ""
    max_steps: int = Field(40, gt=0)
    max_concurrency: int = Field(16, gt=0)
    # How long an outage is retried before the entrant's matches pause.
    outage_seconds: float = Field(900, ge=0)
