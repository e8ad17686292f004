"""A `ChatEnv` as an environment of the verifiers library: `pip install 'touchline-arena[verifiers]'`."""

from collections.abc import Iterable
from copy import deepcopy
from typing import Any

import verifiers as vf
from datasets import Dataset

from arena.engine import BadInput
from arena.training.chat import ChatEnv


class ArenaEnvironment(vf.MultiTurnEnv):  # type: ignore[misc]
    """A verifiers environment in which a rollout is one seat's match, and its reward is the score.

    Args:
        env: An environment with one seat.
        seeds: The seeds of the matches to train on.
        eval_seeds: The seeds of the matches that are held out.
        **arguments: Passed on to `MultiTurnEnv`.
    """

    def __init__(
        self, env: ChatEnv, seeds: Iterable[int], eval_seeds: Iterable[int] = (), **arguments: Any
    ) -> None:
        if len(env.seats) != 1:
            raise BadInput("A rollout has one reward, so give the ChatEnv one seat, as in seats=[0].")
        self._template = deepcopy(env)
        dataset, held_out = self._deals(seeds), self._deals(eval_seeds)
        if dataset is None:
            raise BadInput("Give at least one seed on which the seat has something to decide.")
        rubric = vf.Rubric(funcs=[score])
        super().__init__(dataset=dataset, eval_dataset=held_out, rubric=rubric, **arguments)

    async def setup_state(self, state: Any) -> Any:
        state["arena"], state["score"] = (env := deepcopy(self._template)), 0.0
        env.reset(state["info"]["seed"])
        state["tool_defs"] = [vf.Tool(**tool["function"]) for tool in env.tools]
        return state

    async def get_prompt_messages(self, state: Any) -> Any:
        return state["arena"].messages

    async def add_trajectory_step(self, state: Any, trajectory_step: Any) -> None:
        await super().add_trajectory_step(state, trajectory_step)
        said = trajectory_step["completion"][-1]
        calls = [
            {"id": call.id, "function": {"name": call.name, "arguments": call.arguments}}
            for call in said.tool_calls or ()
        ]
        choice = {
            "message": {"content": said.content, "tool_calls": calls},
            "finish_reason": "length" if trajectory_step["is_truncated"] else "stop",
        }
        state["score"] += sum(state["arena"].step(choice).values())

    async def render_completion(self, state: Any) -> None:
        """Set the saved `completion` to the whole match. The library would keep only its last stop."""
        match: list[Any] = []
        for step in state["trajectory"]:
            prompt = step["prompt"]
            # A request that goes on from the last reply adds what follows that. Any other is new.
            replies = [at for at, message in enumerate(prompt) if message.role == "assistant"]
            opening = 1 if match else len(state["prompt"])
            start = replies[-1] + 1 if replies else opening
            match += [*prompt[start:], *step["completion"]]
        state["completion"] = match

    async def env_response(self, messages: Any, state: Any, **_: Any) -> Any:
        """Return nothing. It is never asked for, since `get_prompt_messages` gives whole requests."""
        return []

    @vf.stop  # type: ignore[untyped-decorator]
    async def match_is_over(self, state: Any) -> bool:
        return bool(state["arena"].done)

    @vf.cleanup  # type: ignore[untyped-decorator]
    async def play_out(self, state: Any) -> None:
        """Finish a rollout that was cut short, as if the model had stopped answering."""
        env = state.pop("arena", None)
        while env and not env.done:
            state["score"] += sum(env.end_stop().values())
        state["void"] = bool(env and env.void)

    def _deals(self, seeds: Iterable[int]) -> Any:
        rows, env = [], self._template
        for seed in seeds:
            env.reset(seed)
            rows += [] if env.done else [{"prompt": env.messages, "info": {"seed": seed}}]
        return Dataset.from_list(rows) if rows else None


def score(state: Any) -> float:
    return float(state["score"])
