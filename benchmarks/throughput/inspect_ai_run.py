"""The same conversations through Inspect AI, with its log on: python -m ... URL LOG_FOLDER"""

import sys

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.solver import generate, system_message, use_tools
from inspect_ai.tool import ToolDef, ToolParams

from arena.engine import ToolSpec
from arena.engine.football import FOOTBALL
from arena.tournaments.referee.referee import seat_tools
from benchmarks.throughput.server import PROMPT_BYTES

_CONVERSATIONS = 128
_AT_ONCE = 64


def _as_tool(spec: ToolSpec) -> ToolDef:
    async def execute(**arguments: object) -> str:
        return "id|name|ability\n" + "1|Ode|70\n" * 60

    # Inspect insists on a description of each argument.
    described = {
        name: {"description": name} | schema for name, schema in spec.parameters["properties"].items()
    }
    parameters = ToolParams.model_validate({**spec.parameters, "properties": described})
    return ToolDef(execute, name=spec.name, description=spec.description, parameters=parameters)


def main(url: str, log_folder: str) -> None:
    task = Task(
        dataset=[Sample(f"Briefing {number}") for number in range(_CONVERSATIONS)],
        solver=[
            system_message("Rule. " * (PROMPT_BYTES // 6 + 2)),
            use_tools([_as_tool(spec) for spec in seat_tools(FOOTBALL, FOOTBALL.options())]),
            generate(),
        ],
    )
    (log,) = eval(
        task,
        model="openai-api/loopback/scripted",
        model_base_url=url,
        model_args={"api_key": "none"},
        max_connections=_AT_ONCE,
        log_dir=log_folder,
        display="none",
    )
    sys.exit(0 if log.status == "success" else str(log.error))


if __name__ == "__main__":
    main(*sys.argv[1:])
