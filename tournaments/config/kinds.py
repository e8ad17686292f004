"""The entrants that no Python class plays, and the keys that are theirs alone."""

from collections.abc import Collection, Mapping
from typing import Any
from urllib.parse import urlsplit

from arena.agents.models.transport.network import is_on_this_machine
from arena.agents.outside.listening import Listening

# What stands for the `agent` of each, in a stored tournament and on a site.
PROGRAM, SERVICE, PERSON, HARNESS = "(a program)", "(a service)", "(a person)", "(an outside harness)"
# Those whom the run's own process waits for, by the flag that ratings give them.
GUEST_AGENTS = {"human": PERSON, "harness": HARNESS}
# Those whose code nobody here has read, by their flag.
OUTSIDERS = {"program": PROGRAM, "service": SERVICE}
# A guest has as long as it likes, unless its `stop_timeout` says otherwise.
NO_LIMIT_SECONDS = 1e9

_KEYS = {
    PROGRAM: ("command", "files", "mounts", "persistent", "sandbox"),
    SERVICE: ("url", "service_key_env", "listen", "public_url"),
    PERSON: ("listen", "public_url"),
}
_OF_A_PERSON = {"name", "agent", "family", "stop_timeout", *_KEYS[PERSON]}
# They set up the built-in tool loop or a class, and would change nothing.
_UNUSED = ("params", "rebuild", "tool_protocol", "max_tries", "context_window")


def with_kind(table: Mapping[str, Any]) -> Mapping[str, Any]:
    """Return an entrant's table, with `agent` saying what its other keys make it."""
    agent = PERSON if table.get("agent") == "human" else table.get("agent")
    for kind, key in ((PROGRAM, "command"), (SERVICE, "url")):
        if table.get(key) is not None:
            if agent not in (None, kind):
                raise ValueError("give only one of `agent`, `command` and `url`")
            agent = kind
    if isinstance(table.get("command"), str):
        raise ValueError('`command` is a list of words, as in ["node", "agent.mjs"]. No shell reads it')
    if agent in GUEST_AGENTS.values():
        table = {"stop_timeout": NO_LIMIT_SECONDS, **table}
    return table if agent is None else {**table, "agent": agent}


def check_keys(agent: str | None, given: Collection[str]) -> None:
    """Refuse a key that would do nothing for this kind of entrant."""
    own = _KEYS.get(str(agent), ())
    for kind, keys in _KEYS.items():
        for key in (key for key in keys if key in given and key not in own):
            raise ValueError(f"`{key}` is for {kind.strip('()')}, which gives `{keys[0]}`")
    if agent in (PROGRAM, SERVICE) and own[0] not in given:
        raise ValueError(f"give it a `{own[0]}`")
    unused = set(given) - _OF_A_PERSON if agent == PERSON else set(given) & set(_UNUSED)
    if own and unused:
        raise ValueError(f"{str(agent).strip('()')} takes no `{min(unused)}`")


def check_url(url: str, listening: Listening) -> None:
    """Refuse a service's address that is no address, or from which its seat could not be reached."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("`url` must begin with https:// or http://, and name a host")
    if parts.username or parts.password:
        raise ValueError("`url` holds a secret, which the run would store. Use service_key_env")
    if not (is_on_this_machine(url) or parts.hostname == "localhost") and listening == Listening():
        raise ValueError(
            "a service on another machine can't reach its seat on loopback. Give `listen` an address of this "
            'machine that it can reach, as in listen = "10.0.0.5:8800"'
        )
