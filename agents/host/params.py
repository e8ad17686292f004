"""Shares an entrant's `params` between its class's constructor and its `setup`."""

import inspect
from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Any

from arena.agents.agent import Agent
from arena.engine.errors import BadInput, quote, suggest

# The argument by which `setup` asks for the whole table.
_WHOLE = "params"


def check_params(agent_class: type[Agent], params: Mapping[str, Any]) -> None:
    """Raise `BadInput` unless the class's constructor and `setup` can be called with these `params`."""
    setup = inspect.getattr_static(agent_class, "setup")
    if inspect.iscoroutinefunction(agent_class.setup) or (
        inspect.isfunction(setup) and "self" in _names(setup)
    ):
        raise BadInput(f"{agent_class.__name__}.setup must be a plain `def`, under @classmethod.")
    own, for_setup = for_constructor(agent_class, params), _for_setup(agent_class, params)
    for name in params:
        if name not in own and name not in for_setup and _WHOLE not in for_setup:
            known = [*inspect.signature(agent_class).parameters, *_names(agent_class.setup)]
            raise BadInput(f"params: {agent_class.__name__} takes no {quote(name)}. {suggest(name, known)}")
    for verb, function, arguments in (("built", agent_class, own), ("set up", agent_class.setup, for_setup)):
        try:
            inspect.signature(function).bind(**arguments)
        except TypeError as error:
            raise BadInput(f"params: {agent_class.__name__} can't be {verb} from them: {error}.") from None


def for_constructor(agent_class: type[Agent], params: Mapping[str, Any]) -> dict[str, Any]:
    """Return a copy of those `params` that the class's constructor takes."""
    # Reading a signature is slow, and the built-in agent is built at every stop.
    return _taken_by(agent_class, params) if params else {}


def set_up(agent_class: type[Agent], params: Mapping[str, Any]) -> type[Agent]:
    """Run `setup`, and return the class to build agents from."""
    if arguments := _for_setup(agent_class, params):
        # What `setup` leaves on `cls` is then this entrant's alone, even beside another in one process.
        agent_class = type(agent_class.__name__, (agent_class,), {"__module__": agent_class.__module__})
    agent_class.setup(**arguments)
    return agent_class


def _for_setup(agent_class: type[Agent], params: Mapping[str, Any]) -> dict[str, Any]:
    whole = {_WHOLE: dict(params)} if _WHOLE in _names(agent_class.setup) else {}
    return _taken_by(agent_class.setup, {**params, **whole})


def _names(function: Callable[..., Any]) -> list[str]:
    return list(inspect.signature(function).parameters)


def _taken_by(function: Callable[..., Any], params: Mapping[str, Any]) -> dict[str, Any]:
    taken = inspect.signature(function).parameters
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in taken.values())
    return deepcopy({name: value for name, value in params.items() if takes_any or name in taken})
