"""Offers the tools of a Responses request as a chat's functions, and turns calls to those back again."""

from typing import NamedTuple

from arena.agents.endpoint.apis.base import Json
from arena.agents.endpoint.apis.conversation import arguments_of, forced, function, function_name
from arena.agents.endpoint.apis.fields import objects, optional, required, table, without_nulls
from arena.agents.endpoint.chat import BadRequest

SEARCH = "tool_search"
# The client runs these, and so depends on them, but only OpenAI's models know their arguments.
_WITHOUT_A_SCHEMA = ("apply_patch", "computer", "computer_use_preview", "local_shell", "shell")


class _Origin(NamedTuple):
    kind: str
    name: str
    namespace: str | None = None


class Tools:
    """The tools of one request. Those that OpenAI itself would run, such as `web_search`, are left out."""

    def __init__(self) -> None:
        # Both are keyed by the name that the model sees.
        self._functions: dict[str, Json] = {}
        self._origins: dict[str, _Origin] = {}

    @property
    def functions(self) -> list[Json]:
        return list(self._functions.values())

    def add(self, tools: list[Json], namespace: str | None = None) -> list[str]:
        """Offer these tools, and return the names by which the model can call them."""
        names = []
        for tool in tools:
            kind = required(tool, "type", str)
            if kind == "namespace":
                names += self.add(objects(tool, "tools"), required(tool, "name", str))
            elif kind in ("function", "custom"):
                names.append(self._offer(tool, _Origin(kind, required(tool, "name", str), namespace)))
            elif kind == SEARCH and tool.get("execution") == "client":
                names.append(self._offer(tool, _Origin(kind, SEARCH)))
            elif kind in _WITHOUT_A_SCHEMA:
                raise BadRequest(f"The built-in tool {kind!r} is not served. Offer it as a function.")
        return names

    def choose(self, choice: object) -> str | Json | None:
        """Return a `tool_choice` in a chat's terms. One that allows only some tools withdraws the others."""
        match choice:
            case None | "auto":
                return None
            case "none" | "required":
                return str(choice)
            case {"type": "function" | "custom"} if isinstance(choice, dict):
                return forced(name_of(choice), self.functions)
            case {"type": "allowed_tools"} if isinstance(choice, dict):
                allowed = {name_of(tool) for tool in objects(choice, "tools") if "name" in tool}
                self._functions = {name: tool for name, tool in self._functions.items() if name in allowed}
                return self.choose(optional(choice, "mode", str))
        raise BadRequest('`tool_choice` must be "auto", "none", "required", or a function or custom tool.')

    def item(self, call: Json, suffix: str) -> Json:
        """Return a chat's call as an item of a response's output, whose id ends in `suffix`."""
        called, arguments = call["function"]["name"], call["function"]["arguments"]
        kind, name, namespace = self._origins.get(called, _Origin("function", called))
        common = {"call_id": call["id"], "status": "completed"}
        if kind == SEARCH:
            search = {"type": "tool_search_call", "id": f"ts_{suffix}", "execution": "client"}
            return search | common | {"arguments": arguments_of(call)}
        common |= without_nulls(name=name, namespace=namespace)
        if kind == "custom":
            given = arguments_of(call).get("input")
            written = given if isinstance(given, str) else arguments
            return {"type": "custom_tool_call", "id": f"ctc_{suffix}", "input": written} | common
        return {"type": "function_call", "id": f"fc_{suffix}", "arguments": arguments} | common

    def _offer(self, tool: Json, origin: _Origin) -> str:
        name = _flat(origin.namespace, origin.name)
        if self._origins.setdefault(name, origin) != origin:
            raise BadRequest(f"Two different tools would both be called {name!r}. Rename one of them.")
        schema = _text_schema(tool) if origin.kind == "custom" else table(tool, "parameters")
        self._functions[name] = function(
            name, optional(tool, "description", str), schema, optional(tool, "strict", bool)
        )
        return name


def name_of(item: Json) -> str:
    """Return the name by which the model knows the tool that a call or a choice names."""
    return _flat(optional(item, "namespace", str), required(item, "name", str))


def _flat(namespace: str | None, name: str) -> str:
    return function_name(f"{namespace.rstrip('_')}__{name}" if namespace else name)


def _text_schema(tool: Json) -> Json:
    """Return the schema of a custom tool, which takes one text. Its grammar is shown, and not enforced."""
    about, form = "The tool's whole input, as plain text.", table(tool, "format")
    if form.get("type") == "grammar":
        about += f" It must match this {required(form, 'syntax', str)} grammar:\n"
        about += required(form, "definition", str)
    properties = {"input": {"type": "string", "description": about}}
    return {"type": "object", "properties": properties, "required": ["input"]}
