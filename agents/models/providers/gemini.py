"""Gemini's habits, at Google's own API and at Vertex AI."""

import math
import os
from collections.abc import Iterable
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

from arena.agents.models.providers.base import CloudProvider, Provider
from arena.engine import BadInput

# Gemini 4 writes a longer reply in several requests, or hops, and only if it is sent a limit.
_TOKENS_A_HOP = 32_768
# About what other makers' models may write. Its own million would need $20 set aside for each request.
_LONGEST_IN_HOPS = 4 * _TOKENS_A_HOP
# The seconds that Google lets a request ask it to wait, at least and at most.
_SERVER_TIMEOUTS = 10, 1_800
_SHARE_OF_OUR_TIMEOUT = 0.95
_COUNTS = ("promptTokenCount", "cachedContentTokenCount", "totalTokenCount")


class Gemini(Provider):
    key_variables: tuple[str, ...] = ("GEMINI_API_KEY", "GOOGLE_API_KEY")

    def most_tokens_read(self, prompt_tokens: int, reply_tokens: int) -> int:
        if not self._writes_in_hops:
            return prompt_tokens
        # Each hop reads the prompt again, with all that has been written so far.
        hops = math.ceil(reply_tokens / _TOKENS_A_HOP)
        return hops * prompt_tokens + _TOKENS_A_HOP * hops * (hops - 1) // 2

    def default_reply_limit(self) -> int | None:
        longest: int | None = self.facts.get("max_output_tokens")
        return min(longest, _LONGEST_IN_HOPS) if longest and self._writes_in_hops else None

    def litellm_chat(self, body: dict[str, Any]) -> dict[str, Any]:
        if body.get("service_tier") == "flex":
            # Google keeps a request queued for this long. If it gives up before we do, nothing is billed.
            least, most = _SERVER_TIMEOUTS
            seconds = min(max(int(self.settings.request_timeout * _SHARE_OF_OUR_TIMEOUT), least), most)
            body = body | {
                "extra_headers": {"X-Server-Timeout": str(seconds)} | body.get("extra_headers", {})
            }
        return super().litellm_chat(body)

    def read_untranslated(self, raw: Any, usage: dict[str, Any]) -> Any:
        match raw:
            case {"candidates": [{"finishReason": str(reason)}, *_], "usageMetadata": dict()}:
                # litellm raises where Gemini wrote nothing usable, but the thinking behind that is billed.
                choice = {"message": {}, "finish_reason": "error", "native_finish_reason": reason}
                return {"model": raw.get("modelVersion"), "choices": [choice], "usage": usage}
        return raw

    def usage_in(self, responses: Iterable[Any]) -> dict[str, Any]:
        """Add up the hops of a long reply, which are billed even if a later one fails."""
        totals = [0] * len(_COUNTS)
        for response in responses:
            with suppress(LookupError, TypeError, AttributeError):
                counts = response["usageMetadata"]
                totals = [total + counts.get(name, 0) for total, name in zip(totals, _COUNTS, strict=True)]
        prompt, cached, total = totals
        return {
            "prompt_tokens": prompt,
            "prompt_tokens_details": {"cached_tokens": cached},
            "total_tokens": total,
        }

    @property
    def _writes_in_hops(self) -> bool:
        return bool(self.facts.get("supports_continuation"))


class Vertex(CloudProvider, Gemini):
    key_variables = ()

    @property
    def secret_variables(self) -> tuple[str, ...]:
        return "GOOGLE_APPLICATION_CREDENTIALS", "VERTEXAI_CREDENTIALS"

    def check_address(self) -> None:
        super().check_address()
        if not (find_spec("google") and find_spec("google.auth")):
            raise BadInput(
                "Vertex AI signs in through google-auth. Run pip install 'touchline-arena[vertex]'."
            )

    def check_tier_address(self) -> None:
        if self.settings.service_tier == "flex" and self._region()["vertex_location"] != "global":
            raise BadInput(
                "Vertex AI has a flex tier only at its global endpoint: set VERTEXAI_LOCATION=global."
            )

    def _region(self) -> dict[str, str | None]:
        """Name the location that litellm sends to. Some models cost more outside `global`."""
        chosen = os.environ.get("VERTEXAI_LOCATION") or os.environ.get("VERTEX_LOCATION")
        supported = self.facts.get("supported_regions")
        if supported and chosen not in supported:
            return {"vertex_location": supported[0]}
        return {"vertex_location": chosen or "us-central1"}
