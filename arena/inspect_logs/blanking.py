"""Takes a run's secrets out of whatever goes into a log, since an agent may put anything in a prompt."""

import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import urlsplit

from arena.agents.models.stored_calls import storable
from arena.agents.redaction import keys_in_environment
from arena.results.disclosure import WITHHELD
from arena.tournaments.plan import can_be_guessed
from arena.tournaments.store.reader import Run

_ADDRESS_SETTINGS = ("base_url", "url", "public_url", "listen")
# Such a value, as in OPENAI_API_KEY=ollama or MAX_TOKENS=100000, is no key, and occurs in ordinary text.
_STAND_IN = re.compile(r"[a-z]{,11}|\d{,11}")
# What admits a program or a service to its seat.
_TOKEN = r"arena-[\w-]{32}"
_PRIVATE_HOST = r"localhost|\[::1\]|(?:(?:10|127)\.\d+|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.\d+\.\d+"
_PORT_AND_PATH = r"(?::\d+)?(?:/[^\s\"'\\]*)?"
# Inspect can't write a value that is nested a few hundred deep.
_DEEPEST = 50


class Blanker:
    def __init__(self, run: Run) -> None:
        settings = list(_settings([run.tournament(), *run.entrants().values()]))
        variables = [value for name, value in settings if name.endswith("_env")]
        keys = [key for key in keys_in_environment(variables) if not _STAND_IN.fullmatch(key)]
        secrets = filter(None, [*keys, run.meta("salt"), *_secret_seeds(run)])
        addresses = [value for name, value in settings if name in _ADDRESS_SETTINGS]
        hosts = {urlsplit(each if "//" in each else f"//{each}").hostname or "" for each in addresses} - {""}
        # A host without a dot may be an ordinary word, so it counts only in a URL.
        dotted = [re.escape(host) for host in hosts if "." in host]
        in_urls = "|".join([_PRIVATE_HOST, *(rf"\[?{re.escape(host)}\]?" for host in hosts)])
        places = [rf"(?:https?://(?:{in_urls}))", *dotted]
        patterns = [*map(re.escape, secrets), _TOKEN, *(rf"{each}(?!\w){_PORT_AND_PATH}" for each in places)]
        self._secret = re.compile("|".join(patterns))

    def __call__(self, value: Any, depth: int = 0) -> Any:
        """Return a copy of a JSON value with the secrets blanked, and fit for Inspect to write."""
        if isinstance(value, str):
            return self._secret.sub(WITHHELD, storable(value))
        if isinstance(value, dict | list) and depth == _DEEPEST:
            return "(nested too deeply)"
        if isinstance(value, dict):
            return {self(key): self(item, depth + 1) for key, item in value.items()}
        return [self(item, depth + 1) for item in value] if isinstance(value, list) else value


def _secret_seeds(run: Run) -> set[str]:
    """Return the seeds that worlds were dealt from in secret. A position's may be a small number."""
    deals = ((match.seed, match.deal_seed) for match in run.matches())
    return {str(deal) for seed, deal in deals if deal != seed and not can_be_guessed(seed, deal)}


def _settings(tables: list[Mapping[str, Any]]) -> Iterator[tuple[str, str]]:
    """Yield the name and value of each setting that is text, with those of an entrant's embedding model."""
    for table in tables:
        for own in (table, table.get("embedding") or {}):
            yield from ((name, value) for name, value in own.items() if isinstance(value, str))
