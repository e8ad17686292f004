"""What makes an entrant the same entrant, read from the roles that its settings declare.

Resuming, pooling, the gate, the site and the stores of replies all ask here. A new setting counts towards
identity unless it is declared `Role.OPERATION`.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

from pydantic import BaseModel

from arena.agents.memory.embedding import EmbeddingSettings
from arena.agents.models.settings import TIER_FIELDS, ModelSettings, Role
from arena.tournaments.config.file import Entrant
from arena.tournaments.stored_names import DECLARED

# A run stores these beside the settings, each for the class that a setting names.
DIGESTS = {"code_digest": "agent", "memory_digest": "memory"}
# And this: by name, a digest of each thing outside those classes' own files or bodies that they use.
USES = "code_uses"
# And for an entrant that the built-in model player plays, its version.
PLAYER = "player_version"


def identity(entrant: Mapping[str, Any]) -> dict[str, Any]:
    """Return the settings that identify a stored entrant.

    A key that its release did not have takes its default.
    """
    own = _lasting(Entrant, entrant)
    own["embedding"] = _lasting(EmbeddingSettings, own["embedding"])
    own["extra_body"] = {name: value for name, value in own["extra_body"].items() if name not in TIER_FIELDS}
    return own | {key: entrant.get(key) for key in (*DIGESTS, DECLARED)} | {PLAYER: entrant.get(PLAYER, 1)}


def differences(one: Mapping[str, Any], other: Mapping[str, Any]) -> list[str]:
    """Return the keys that make two stored entrants different agents. None do if they are the same."""
    before, after = identity(one), identity(other)
    if not (before[DECLARED] and after[DECLARED]):
        del before[DECLARED]
    keys = [key for key in before if before[key] != after[key]]
    return [*keys, USES] if changed_uses(one, other) else keys


def changed_uses(one: Mapping[str, Any], other: Mapping[str, Any]) -> list[str]:
    """Return the globals and installed modules that differ. A run that has not recorded them shows none."""
    if one.get(USES) is None or other.get(USES) is None:
        return []
    changed = {name for name, _ in one[USES].items() ^ other[USES].items()}
    # First those that both have, since a name that has come or gone follows from a change to one of them.
    return sorted(changed, key=lambda name: (name not in one[USES] or name not in other[USES], name))


def reply_identity(settings: ModelSettings, *more: str) -> str:
    """Return the settings that decide a model's reply, as JSON.

    The rest of an identity acts through the request.
    """
    return settings.model_dump_json(include=_keys(ModelSettings, Role.REPLY) | set(more))


def _lasting(model: type[BaseModel], values: Mapping[str, Any]) -> dict[str, Any]:
    return {key: values.get(key, default) for key, default in _lasting_defaults(model).items()}


@cache
def _lasting_defaults(model: type[BaseModel]) -> Mapping[str, Any]:
    return model.model_construct().model_dump(mode="json", exclude=_keys(model, Role.OPERATION))


def _keys(model: type[BaseModel], role: Role) -> set[str]:
    return {name for name, field in model.model_fields.items() if role in field.metadata}
