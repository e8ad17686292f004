"""What makes an entrant the same entrant, read from the roles that its settings declare.

Resuming, pooling, the gate, the site and the stores of replies all ask here. A new setting counts towards
identity unless it is declared `Role.OPERATION`.
"""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from arena.agents.memory.embedding import EmbeddingSettings
from arena.agents.models.settings import ModelSettings, Role
from arena.tournaments.config.file import Entrant

# What stands for a guest's `agent` in the stored tournament, by the flag that ratings give it.
GUEST_AGENTS = {"human": "(a person)", "harness": "(an outside harness)"}
# A run stores these beside the settings, each for the class that a setting names.
DIGESTS = {"code_digest": "agent", "memory_digest": "memory"}


def identity(entrant: Mapping[str, Any]) -> dict[str, Any]:
    """Of an entrant as a run stores it. A key that its release did not have takes its default."""
    own = _lasting(Entrant, entrant)
    own["embedding"] = _lasting(EmbeddingSettings, own["embedding"])
    return own | {key: entrant.get(key) for key in DIGESTS}


def reply_identity(settings: ModelSettings, *more: str) -> str:
    """The part that decides a model's reply. The rest of an identity acts through the request."""
    return settings.model_dump_json(include=_keys(ModelSettings, Role.REPLY) | set(more))


def _lasting(model: type[BaseModel], values: Mapping[str, Any]) -> dict[str, Any]:
    defaults = model.model_construct().model_dump(mode="json", exclude=_keys(model, Role.OPERATION))
    return {key: values.get(key, default) for key, default in defaults.items()}


def _keys(model: type[BaseModel], role: Role) -> set[str]:
    return {name for name, field in model.model_fields.items() if role in field.metadata}
