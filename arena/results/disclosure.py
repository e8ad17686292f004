"""Decides what may be made public: of matches, of notes and of entrants. A site shows no more than this."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from arena.engine.views.sentences import Part, reworded
from arena.formats.sections import Section
from arena.formats.wording import listing, unlike
from arena.tournaments.config.identity import DIGESTS, USES, changed_uses, differences, identity
from arena.tournaments.config.kinds import GUEST_AGENTS
from arena.tournaments.store.stored_match import StoredMatch

WITHHELD = "(withheld)"
# An identity holds no address, deployment or key's variable. These are no part of one, but bear on results.
_ALSO_SHOWN = ("stop_timeout", "price")
# Text is withheld whatever its name. This adds the numbers that are plainly secrets.
_SECRET_NUMBER = re.compile(r"key|secret|password|auth|credential|(?<![a-z])token(?!s)", re.IGNORECASE)
# A model that is named by its file, or by its place in an account.
_PRIVATE_PLACE = re.compile(r"(?:^|/)(?:[/~.]|\w:[/\\]|arn:|projects/|gpt://)|\\|\.(?:gguf|safetensors|bin)$")


@dataclass(frozen=True)
class Disclosure:
    """What a site may show of its matches."""

    seeds: bool = True
    transcripts: bool = True
    # The worlds that others are still to play. Of their matches only the results are shown.
    secret_deals: frozenset[int] = frozenset()
    # Why a stop was lost, and what a program printed. They may show their owner's code or folders.
    tracebacks: bool = False

    @property
    def withholds_anything(self) -> bool:
        return bool(self.secret_deals) or not (self.seeds and self.transcripts)

    @property
    def shows_play_in_general(self) -> bool:
        """Whether charts that follow all matches through their course may be shown."""
        return not self.secret_deals

    def shows_play(self, match: StoredMatch) -> bool:
        """Return whether more of a match may be shown than its result."""
        return match.deal_seed not in self.secret_deals

    def shows_transcript(self, match: StoredMatch) -> bool:
        return self.transcripts and self.shows_play(match)

    def shows_seeds(self, deals: Iterable[int]) -> bool:
        return self.seeds and self.secret_deals.isdisjoint(deals)

    def shows_section(self, section: Section) -> bool:
        """Return whether a table of an analysis may be shown. Of secret worlds only means may."""
        if self.secret_deals:
            return not (section.quotes or "match" in section.table)
        return self.transcripts or not section.quotes


def for_owner(text: str) -> Part:
    """Return advice on commands as a part of a sentence. Only the owner of the runs could follow it."""
    return Part("command", None, text)


def for_readers(note: str) -> str:
    """Return a note or a legend without the parts that are `for_owner`."""
    return reworded(note, {"command": lambda _: ""})


def public_settings(entrant: Mapping[str, Any]) -> dict[str, str]:
    """Return as text the settings that a stored entrant has set, without what must be withheld."""
    own: dict[str, Any] = identity(entrant) | {key: entrant.get(key) for key in _ALSO_SHOWN}
    own["embedding"] = ", ".join(map(_last_part, filter(None, own["embedding"].values())))
    # A command's arguments may hold a secret. A flag tells of a program that had no sandbox.
    own["command"], own["sandbox"] = own["command"] and _last_part(own["command"][0]), None
    if own["agent"] in GUEST_AGENTS.values():
        own = {"agent": own["agent"]}
    is_set = (key for key, value in own.items() if value not in (None, "", {}) and value is not False)
    shown = {key: own[key] for key in is_set if key in entrant}
    for key in shown.keys() & {"agent", "memory"}:
        shown[key] = _last_part(shown[key])
    if "model" in shown:
        shown["model"] = public_model(shown["model"])
    if "price" in shown:
        shown["price"] = {name: rate for name, rate in shown["price"].items() if rate is not None}
    for key in shown.keys() & {"params", "extra_body"}:
        shown[key] = _public_table(shown[key], entrant.get("public_params") or [])
    return {
        key: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for key, value in shown.items()
    }


def differences_in_public(one: Mapping[str, Any], other: Mapping[str, Any]) -> str:
    """Say how two stored entrants differ, quoting only what their pages would. Empty if they don't."""
    before, after = public_settings(one), public_settings(other)

    def describe(key: str) -> str:
        if key == USES:
            return f"its class uses another {listing(changed_uses(one, other))}"
        if key in DIGESTS:
            return f"the code of its {DIGESTS[key]} differs"
        hidden = "comes from another folder" if key in DIGESTS.values() else "differs in what is withheld"
        return unlike({key: before.get(key)}, {key: after.get(key)}) or f"its {key} {hidden}"

    return "; ".join(map(describe, differences(one, other)))


def public_model(name: str) -> str:
    return _last_part(name) if _PRIVATE_PLACE.search(name) else name


def _last_part(path: str) -> str:
    return re.split(r"[/\\]", path.rstrip("/\\"))[-1]


def _public_table(table: Mapping[str, Any], listed: list[str]) -> dict[str, Any]:
    """Return a table of arguments with its values withheld, but for plain numbers and those listed.

    Its own keys are the names of arguments. Those of a table inside it may be data, such as addresses.
    """
    shown = {name: WITHHELD for name in table if name.isidentifier()}
    for name in shown:
        if isinstance(table[name], int | float) and not _SECRET_NUMBER.search(name):
            shown[name] = table[name]
    return shown | _listed_parts(table, listed)


def _listed_parts(table: Mapping[str, Any], listed: list[str]) -> dict[str, Any]:
    parts = {}
    for name, value in table.items():
        within = [path.removeprefix(f"{name}.") for path in listed if path.startswith(f"{name}.")]
        if name in listed:
            parts[name] = value
        elif within and isinstance(value, dict):
            parts[name] = _listed_parts(value, within)
    return parts
