"""The keys of an `[[entrants]]` table that concern its model."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field


class Price(BaseModel):
    """US dollars per million tokens. Reading and writing the prompt cache cost `input` unless given."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cached_input: float | None = Field(default=None, ge=0)
    cache_write: float | None = Field(default=None, ge=0)


class ModelSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)

    # Where requests go.
    model: str | None = None
    base_url: str | None = None
    api_key_env: str | None = None
    price: Price | None = None
    # Azure only. `model` then names what is deployed, for its price and its ways.
    deployment: str | None = None
    api_version: str | None = None

    # Sent only when set.
    temperature: float | None = Field(default=None, ge=0)
    top_p: float | None = Field(default=None, gt=0, le=1)
    seed: int | None = None
    reasoning_effort: str | None = None
    max_tokens: int | None = Field(default=None, gt=0)
    extra_body: dict[str, Any] = {}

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
    cache_marks: bool | None = None
    max_concurrency: int = Field(default=16, gt=0)
    requests_per_minute: int | None = Field(default=None, gt=0)
    tokens_per_minute: int | None = Field(default=None, gt=0)
    request_timeout: float = Field(default=1800, gt=0)
    # The wait before the first retry. Each further one doubles it.
    backoff_seconds: float = Field(default=1, gt=0)
    # How long an outage is retried before the entrant's matches pause.
    outage_seconds: float = Field(default=900, ge=0)
