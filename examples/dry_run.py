"""The smallest `LLMAgent`. It asks no model, and so needs no key and no server.

    arena run examples/dry_run.toml --out runs/dry-run
    arena export runs/dry-run transcripts --format jsonl

It looks at its squad and ends each stop, which is enough to show the prompts that a real model would get.
"""

from arena.agents import LLMAgent, Reply, Request, ToolCall


class DryRun(LLMAgent):
    async def complete(self, request: Request) -> Reply:
        has_looked = request.messages[-1]["role"] == "tool"
        return Reply(tool_calls=[ToolCall("advance" if has_looked else "get_squad")], model="dry-run")
