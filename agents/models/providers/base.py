"""What the shared code asks of a provider, and the answers of one that has no habits of its own."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, ClassVar, Literal

from arena.agents.models.failures import ProviderError
from arena.agents.models.messages import Message, Usage
from arena.agents.models.model_facts import Facts, catalogue_cost, facts_of, is_known_provider
from arena.agents.models.providers.prompt_cache import CacheMarks
from arena.agents.models.settings import ModelSettings, parameters_of
from arena.engine.errors import BadInput, quote

# The openai library sends chat completions and Responses, and litellm sends everything else.
Api = Literal["chat", "responses", "litellm"]
# The parameters by which a server can be told to reply with a tool call.
BY_SCHEMA, BY_CHOICE = "response_format", "tool_choice"


class Provider:
    """One entrant's provider. A subclass overrides only what its provider does differently."""

    # The first of these variables that is set holds the key. With none, litellm finds the credentials.
    key_variables: tuple[str, ...] = ()
    is_self_hosted: ClassVar[bool] = False
    takes_reasoning_back: ClassVar[bool] = True
    # Whether tokens read from the prompt cache count against its limit on tokens a minute.
    limits_cached_tokens: ClassVar[bool] = True
    # Whether the catalogue prices every tier of its models, so that one with no price does not exist.
    lists_tiers: ClassVar[bool] = True
    # Ends the message that a model has no price.
    price_advice: ClassVar[str] = ""

    def __init__(self, name: str, settings: ModelSettings) -> None:
        # As litellm spells it. It is empty where the entrant names no model, or an unlisted one.
        self.name = name
        self.settings = settings
        self.model_name = (settings.model or "").split("/", 1)[-1]

    # The model and its price.

    @cached_property
    def facts(self) -> Facts:
        """The model's entry in litellm's catalogue, which is empty if it has none."""
        return facts_of(self.settings.model)

    def listed_cost(self, usage: Usage, terms: Mapping[str, str], *, now: bool) -> float:
        """Return the catalogue's cost of `usage` under `terms`: at this hour if `now`, or else at peak."""
        facts = {name: value for name, value in self.facts.items() if now or name != "off_peak_pricing"}
        return catalogue_cost(facts, usage, **terms, **self._region())

    def most_tokens_read(self, prompt_tokens: int, reply_tokens: int) -> int:
        """Return the most input tokens that can be billed for a prompt and a reply of these lengths."""
        return prompt_tokens

    def _region(self) -> dict[str, str | None]:
        """Return the arguments that tell litellm's calculator where a request is served."""
        return {}

    # Checks, each of which raises `BadInput` before anything is sent.

    @property
    def is_known(self) -> bool:
        """Whether a client can reach it."""
        return bool(self.name) and (bool(self.key_variables) or is_known_provider(self.name))

    @property
    def secret_variables(self) -> tuple[str, ...]:
        """The environment variables that may hold its credentials."""
        return self.key_variables or (f"{self.name.upper()}_API_KEY",)

    def check_address(self) -> None:
        """Refuse an address, or a way of signing in, that can't work."""
        if self.settings.deployment or self.settings.api_version:
            raise BadInput('deployment and api_version are for Azure, whose models are written "azure/NAME".')

    def check_tier_address(self) -> None:
        """Refuse an address at which the entrant's `service_tier` is not served."""

    def check_own_credentials(self) -> None:
        """Refuse an environment in which litellm would not find the credentials that it looks for."""
        from arena.agents.models.transport.litellm_start import litellm

        if missing := litellm.validate_environment(self.settings.model)["missing_keys"]:
            model = quote(self.settings.model)
            raise BadInput(f"Set the environment variable {' and '.join(missing)} for {model}.")

    def check_parameters(self) -> None:
        """Refuse the first of the entrant's parameters that the model is known not to take."""
        parameters, accepted = parameters_of(self.settings), {}
        if not self.key_variables or parameters.keys() <= {"max_tokens", "extra_body"}:
            return
        for name, value in parameters.items():
            accepted[name] = value
            if self._translate(accepted) is None:
                raise BadInput(f"{quote(self.settings.model)} can't take {name} = {value!r}: remove it.")

    def _translate(self, parameters: dict[str, Any]) -> dict[str, Any] | None:
        """Return the parameters in the provider's own terms, or None if litellm refuses them."""
        from arena.agents.models.transport.litellm_start import litellm

        try:
            translated: dict[str, Any] = litellm.get_optional_params(
                self.model_name, custom_llm_provider=self.name, drop_params=False, **parameters
            )
        except (litellm.exceptions.BadRequestError, ValueError):
            return None
        return translated

    # What a request holds.

    @property
    def api(self) -> Api:
        """The way in which its requests are sent."""
        return "litellm"

    @property
    def has_own_server(self) -> bool:
        """Whether the user chose the server, so that it may queue requests, and serve any model."""
        return self.is_self_hosted or self.settings.base_url is not None

    @cached_property
    def has_tiers(self) -> bool:
        """Whether a request can choose its `service_tier`."""
        return not self.is_self_hosted and self._translate({"service_tier": "flex"}) is not None

    def most_in_flight(self) -> int:
        """Return how many of the entrant's requests may be under way at once."""
        return self.settings.max_concurrency

    def default_reply_limit(self) -> int | None:
        """Return the limit on a reply to send where none is set, if the provider's own default won't do."""
        return None

    def nearest_reply_limit(self, parameters: dict[str, Any]) -> int:
        """Return the `max_tokens` of a request's `parameters`, or the nearest that the model takes."""
        limit: int = parameters["max_tokens"]
        return min(limit, self.facts.get("max_output_tokens") or limit)

    def default_parameters(self) -> dict[str, Any]:
        """Return the parameters that it needs where the entrant has set none."""
        return {}

    def ways_to_enforce_a_call(self) -> list[str]:
        """Return the parameters that may make a reply a tool call, best first."""
        return [BY_CHOICE]

    def cache_marks(self) -> CacheMarks | None:
        """Return a new marker for its prompt cache. Most providers cache unasked, and Gemini bills marks."""
        return CacheMarks() if self.settings.cache_marks else None

    # What passes to and from litellm.

    def prepare_litellm(self) -> None:
        """Set litellm up for this provider, before the first request."""

    def litellm_route(self) -> dict[str, Any]:
        """Return the arguments that tell litellm which model to ask."""
        return {"model": f"{self.name}/{self.model_name}"}

    def litellm_chat(self, body: dict[str, Any]) -> dict[str, Any]:
        """Return litellm's arguments for `body`, which is in the form of a chat completion's request."""
        return self.litellm_route() | body

    def adapt(self, error: ProviderError) -> str | None:
        """Change what is sent if that cures `error`, and return a warning that says what changed."""
        return None

    def complete_message(self, message: Message, raw: Any) -> Message:
        """Add to litellm's `message` what it has dropped from `raw`, the provider's own response."""
        return message

    def read_untranslated(self, raw: Any, usage: dict[str, Any]) -> Any:
        """Return as a chat completion with this `usage` the response `raw`, which litellm could not read."""
        return raw

    def usage_in(self, responses: Iterable[Any]) -> dict[str, Any]:
        """Return what `responses` bill for a reply that failed, as the `usage` of a chat completion."""
        return {}


class CloudProvider(Provider):
    """A provider that signs in with the machine's cloud identity, which may need no variable at all."""

    def check_address(self) -> None:
        if self.settings.base_url is not None:
            raise BadInput(
                f"{self.name!r} can't take a base_url: this machine's cloud identity would be sent there."
            )
        super().check_address()

    def check_own_credentials(self) -> None:
        pass
