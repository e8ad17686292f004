"""OpenAI's habits, and those of any server that is addressed as OpenAI is."""

import os
import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from arena.agents.models.messages import Usage
from arena.agents.models.model_facts import Facts, facts_of, rate_table
from arena.agents.models.providers.base import BY_CHOICE, BY_SCHEMA, Api, Provider
from arena.agents.models.providers.prompt_cache import LOOK_BACK, Block, CacheMarks
from arena.agents.models.transport.network import is_on_this_machine
from arena.engine.errors import BadInput, quote

# From this version on, OpenAI takes tools together with reasoning only through its Responses API.
_FIRST_RESPONSES_GPT = (5, 4)
# One digit, since Azure's name for GPT-3.5 is gpt-35.
_GPT_VERSION = re.compile(r"gpt-(\d)(?!\d)(?:\.(\d+))?")
_ASKS_FOR_RESPONSES = "responses/"
# The Responses API refuses a lower max_output_tokens.
_LEAST_RESPONSE = 16
_REGION = re.compile(r"https://(\w+)\.api\.openai\.com")
# How the names of OpenAI's chat and embedding models start.
_OWN_NAME = re.compile(r"gpt-|o\d|chat|codex-|computer-use-|daybreak-|ft:|text-embedding-")


class OpenAI(Provider):
    """A provider that the openai library reaches, with no translation and a fraction of litellm's CPU."""

    key_variables: tuple[str, ...] = ("OPENAI_API_KEY",)
    has_tiers = True

    @cached_property
    def facts(self) -> Facts:
        return facts_of(self._listed_name) if self._is_worth_looking_up() else {}

    def listed_cost(self, usage: Usage, terms: Mapping[str, str], *, now: bool) -> float:
        """Read the cost from a table of rates, which an actor can use without importing litellm."""
        if self.facts["litellm_provider"] != self.name:
            # A gateway serves another provider's model under its bare name.
            return super().listed_cost(usage, terms, now=now)
        table = rate_table(self._listed_name, self._region()["data_residency"])
        by_length = table.get(terms.get("service_tier", "").lower(), table[""])
        length = max((each for each in by_length if each < usage.input_tokens), default=0)
        return by_length[length].cost(usage)

    def check_parameters(self) -> None:
        settings, model = self.settings, quote(self.settings.model)
        if settings.base_url is not None or not self.facts:
            return
        if not self.facts.get("supports_reasoning"):
            if settings.reasoning_effort is not None:
                raise BadInput(f"{model} is not a reasoning model: remove reasoning_effort.")
        elif (settings.reasoning_effort or self.facts.get("default_reasoning_effort")) != "none":
            for name in ("temperature", "top_p"):
                if getattr(settings, name) not in (None, 1):
                    raise BadInput(f"{model} takes no {name} while it reasons: remove {name}.")

    @property
    def api(self) -> Api:
        # Behind a base_url, a familiar name may be any model.
        return "responses" if self._needs_responses(by_name=self.settings.base_url is None) else "chat"

    def nearest_reply_limit(self, parameters: dict[str, Any]) -> int:
        return max(super().nearest_reply_limit(parameters), _LEAST_RESPONSE if self.api == "responses" else 1)

    def default_parameters(self) -> dict[str, Any]:
        may_reason = self.api == "responses" and self.facts.get("supports_reasoning", not self.facts)
        return {"include": ["reasoning.encrypted_content"]} if may_reason else {}

    def ways_to_enforce_a_call(self) -> list[str]:
        # llama.cpp lets a model write any amount of prose before the call that tool_choice requires.
        return [BY_SCHEMA, BY_CHOICE] if self.has_own_server and self.api == "chat" else [BY_CHOICE]

    def cache_marks(self) -> CacheMarks | None:
        if self.takes_cache_hints and self.facts.get("supports_prompt_cache_breakpoint"):
            return CacheBreakpoints()
        return super().cache_marks()

    @property
    def name_to_send(self) -> str:
        """The name by which the server knows the model."""
        return self.model_name.removeprefix(_ASKS_FOR_RESPONSES)

    @property
    def base_url(self) -> str | None:
        """The address to give the openai library, or None for its own."""
        return self.settings.base_url

    @property
    def limit_name(self) -> str:
        """The parameter that limits a chat completion's length."""
        # OpenAI's reasoning models refuse the old name, and many other servers ignore the new one.
        is_new = self.settings.base_url is None or self.facts.get("supports_reasoning")
        return "max_completion_tokens" if is_new else "max_tokens"

    @property
    def takes_cache_hints(self) -> bool:
        """Whether to send OpenAI's hints for its prompt cache: breakpoints, or else a key."""
        return self.settings.base_url is None and self.settings.cache_marks is not False

    def key_header(self, key: str) -> dict[str, str]:
        """Return the header that carries the API `key`."""
        return {"Authorization": f"Bearer {key}"}

    @property
    def _listed_name(self) -> str:
        return (self.settings.model or "").replace(f"/{_ASKS_FOR_RESPONSES}", "/", 1)

    def _is_worth_looking_up(self) -> bool:
        """Tell whether the catalogue may have something to add, since asking it imports litellm."""
        if (base_url := self.settings.base_url) is None:
            return True
        if self.settings.price and is_on_this_machine(base_url):
            return False
        return "/" not in self._listed_name or bool(_OWN_NAME.match(self.name_to_send))

    def _needs_responses(self, *, by_name: bool) -> bool:
        """Tell whether the entrant asks for the Responses API, or if `by_name`, its model needs it."""
        if self.model_name.startswith(_ASKS_FOR_RESPONSES):
            return True
        version = _GPT_VERSION.match(self.model_name)
        is_recent = version is not None and (int(version[1]), int(version[2] or 0)) >= _FIRST_RESPONSES_GPT
        return by_name and (is_recent or self.facts.get("mode") == "responses")

    def _region(self) -> dict[str, str | None]:
        region = _REGION.match(self.settings.base_url or "")
        return {"data_residency": region[1] if region else None}


class CacheBreakpoints(CacheMarks):
    """Marks a prompt for the cache of GPT-5.6 and later."""

    field = "prompt_cache_breakpoint"

    def _mark(self, block: Block) -> Block:
        return block | {self.field: {"mode": "explicit"}}

    def _mark_start(self, blocks: list[Block], repeated: int) -> list[Block]:
        return [
            self._mark(block) if 0 < repeated - at <= LOOK_BACK else block for at, block in enumerate(blocks)
        ]

    def _messages_to_mark(self, rules: int, steps: int, count: int) -> set[int]:
        """Return none, since OpenAI marks the rules and the last message itself."""
        return set()


def account_headers() -> list[str]:
    """Return the headers that the openai library fills from the environment. Only OpenAI may see them."""
    account = {"OPENAI_ORG_ID": "OpenAI-Organization", "OPENAI_PROJECT_ID": "OpenAI-Project"}
    lines = os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n")
    custom = filter(None, (line.partition(":")[0].strip() for line in lines))
    return [*(header for variable, header in account.items() if variable in os.environ), *custom]
