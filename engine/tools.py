"""A tool is declared once, as a typed function. Its schema and its validation derive from that."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, NotRequired, cast, get_args, get_origin, get_type_hints

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict

from arena.engine.errors import Refused, quote, suggest
from arena.engine.views import View

Handler = Callable[..., View]

# Every provider accepts these keywords. Bounds are left to our own validation, which explains itself.
_PORTABLE_KEYWORDS = ("type", "description", "enum")
_MOST_PROBLEMS_NAMED = 3


@dataclass(frozen=True)
class ToolSpec:
    """What a seat knows of a tool.

    Args:
        name: The name by which it is called.
        description: What a model is told of it.
        parameters: Its arguments, as a flat JSON Schema.
        ends_stop: Whether an accepted call ends the seat's stop.
        read_only: Whether a call changes nothing in the world.
    """

    name: str
    description: str
    parameters: Mapping[str, Any]
    ends_stop: bool = False
    read_only: bool = False

    def to_json(self) -> dict[str, Any]:
        """Return the tool in OpenAI's function-calling format."""
        function = {"name": self.name, "description": self.description, "parameters": dict(self.parameters)}
        return {"type": "function", "function": function}


@dataclass(frozen=True)
class Tool:
    """A tool's handler, with the schema and validation that derive from it. `tool` makes one."""

    handler: Handler
    budget: str | None = None
    read_only: bool = False
    ends_stop: bool = False

    @cached_property
    def name(self) -> str:
        return self.handler.__name__

    @cached_property
    def spec(self) -> ToolSpec:
        """The tool as a seat is told of it."""
        schema = self._adapter.json_schema()
        parameters: dict[str, Any] = {
            "type": "object",
            "properties": {
                name: _flatten(argument, schema.get("$defs", {}))
                for name, argument in schema["properties"].items()
            },
        }
        if required := schema.get("required"):
            parameters["required"] = required
        description = " ".join((self.handler.__doc__ or "").split())
        return ToolSpec(self.name, description, parameters, self.ends_stop, self.read_only)

    def validate(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Return the arguments in their declared types, or raise `Refused`. A null counts as left out."""
        given = {}
        for name, value in arguments.items():
            if name not in self._kinds:
                advice = suggest(name, self._kinds) if self._kinds else "It takes none."
                raise Refused("bad_arguments", f"{self.name} has no argument {quote(name)}. {advice}")
            if isinstance(value, bool) and self._kinds[name] != "boolean":
                raise Refused("bad_arguments", f"{name} takes {self._kinds[name]}, not true or false.")
            if value is not None:
                given[name] = value
        try:
            return self._validate(given)
        except ValidationError as error:
            problems = [
                f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}"
                for problem in error.errors()[:_MOST_PROBLEMS_NAMED]
            ]
            raise Refused("bad_arguments", f"Correct these and call again. {'; '.join(problems)}.") from None

    @cached_property
    def _validate(self) -> Callable[[dict[str, Any]], dict[str, Any]]:
        return self._adapter.validator.validate_python

    @cached_property
    def _kinds(self) -> dict[str, str]:
        return {name: schema["type"] for name, schema in self.spec.parameters["properties"].items()}

    @cached_property
    def _adapter(self) -> TypeAdapter[dict[str, Any]]:
        arguments = [
            parameter
            for parameter in inspect.signature(self.handler).parameters.values()
            if parameter.kind is parameter.KEYWORD_ONLY
        ]
        # Only the arguments' hints are resolved, so a handler may name its world under TYPE_CHECKING.
        holder = type("Arguments", (), {"__annotations__": {a.name: a.annotation for a in arguments}})
        hints = get_type_hints(holder, self.handler.__globals__, include_extras=True)
        declared = {
            a.name: _described(hints[a.name])
            if a.default is a.empty
            else NotRequired[_described(hints[a.name])]
            for a in arguments
        }
        shape = cast(Any, TypedDict)(self.name, declared)
        return TypeAdapter(with_config(ConfigDict(allow_inf_nan=False))(shape))


def tool(
    *, budget: str | None = None, read_only: bool = False, ends_stop: bool = False
) -> Callable[[Handler], Tool]:
    """Return a decorator that declares `handler(world, seat, *, arguments...) -> View` as a tool.

    The handler's docstring is the tool's description, and a string in `Annotated` describes an argument. The
    handler raises `Refused` before it changes anything.

    Args:
        budget: The allowance in `Game.budgets` that each accepted call draws on.
        read_only: Whether it never changes anything, so that a replay may leave it out.
        ends_stop: Whether an accepted call ends the seat's stop.
    """
    return lambda handler: Tool(handler, budget, read_only, ends_stop)


def _described(hint: Any) -> Any:
    if get_origin(hint) is not Annotated:
        return hint
    base, *notes = get_args(hint)
    return Annotated[base, *(Field(description=note) if isinstance(note, str) else note for note in notes)]


def _flatten(schema: Mapping[str, Any], definitions: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(schema)
    if "anyOf" in merged:
        (only,) = (option for option in merged["anyOf"] if option.get("type") != "null")
        merged = only | merged
    if "$ref" in merged:
        merged = definitions[merged["$ref"].rpartition("/")[2]] | merged
    if "const" in merged:
        merged["enum"] = [merged["const"]]
    flat = {keyword: merged[keyword] for keyword in _PORTABLE_KEYWORDS if keyword in merged}
    if "items" in merged:
        flat["items"] = _flatten(merged["items"], definitions)
    return flat
