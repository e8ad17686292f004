"""Any world as a PettingZoo `ParallelEnv`, with the text that a model sees and the calls that it writes."""

import json
import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from arena.adapters.registry import read_files
from arena.agents import Refused, Reply, ToolCall
from arena.agents.host.protocol import LONGEST_NAME, MOST_CALLS_A_STOP, Closing, encode_arguments, short
from arena.agents.llm import prompt
from arena.agents.llm.call_formats import TextProtocol
from arena.agents.llm.tool_loop import UNUSABLE_CALL_CODES
from arena.agents.models.settings import ModelSettings
from arena.agents.models.thoughts import split_reply
from arena.engine import BadInput
from arena.engine.registry import find_game
from arena.tournaments.config.options import resolve_options
from arena.tournaments.plan import MatchPlan, Occupant, anchor_occupant, house_occupant
from arena.tournaments.referee.referee import Referee, seat_tools
from arena.tournaments.referee.scoresheet import SeatTurn

try:
    from gymnasium.spaces import Text
    from pettingzoo import ParallelEnv
except ImportError as error:
    raise ImportError(
        "arena.training needs PettingZoo. Run pip install 'touchline-arena[pettingzoo]'."
    ) from error

_LIMITS = ModelSettings()
_SAMPLED_LENGTH = 40

Texts = dict[str, str]
Infos = dict[str, dict[str, Any]]


class _AnyText(Text):
    """Players may write in any script, which no `charset` could list. Samples are short and plain."""

    def __init__(self) -> None:
        super().__init__(_SAMPLED_LENGTH, min_length=0, charset=string.printable)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)


@dataclass
class _Acting:
    turn: SeatTurn
    observation: str
    steps: int = 0
    # Unusable actions in a row.
    tries: int = 0


class ArenaEnv(ParallelEnv):  # type: ignore[misc]
    """A step is one reply from each agent that has something to decide. The reward is the final score."""

    def __init__(
        self,
        game: str,
        options: Mapping[str, Any] | None = None,
        *,
        seats: Sequence[int] | None = None,
        rivals: str | None = None,
    ) -> None:
        """Agents take `seats`, by default all. The anchor `rivals`, or else the house, takes the rest."""
        self._game = found = find_game(game)
        taken = range(found.seats) if seats is None else sorted(set(seats))
        if not taken or not set(taken) <= set(range(found.seats)):
            raise BadInput(f"{game} has seats 0 to {found.seats - 1}. Name at least one, and no others.")
        self._options, *others = resolve_options(
            {game: dict(options or {})}, {game: found}, Path(), read_files
        )[game].values()
        if others:
            raise BadInput("An environment has one set of options, so it takes no lists.")
        self._occupants = tuple(
            Occupant("agent", "hosted")
            if seat in taken
            else (anchor_occupant(found, rivals, rivals) if rivals else house_occupant(found, seat))
            for seat in range(found.seats)
        )
        self._seats = {f"seat_{seat}": seat for seat in taken}
        validated = found.options.model_validate(self._options)
        self._tools = seat_tools(found, validated)
        self._protocol = TextProtocol(self._tools)
        self._seeds = Random()
        self._acting: dict[int, _Acting] = {}

        self.metadata = {"name": f"{game.replace('/', '-')}_v{found.rules_version}", "render_modes": []}
        self.render_mode = None
        self.system_prompt = prompt.system_prompt(
            found.rulebook(validated), self._tools, self._protocol.guide, ""
        )
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        self.observation_spaces = {agent: _AnyText() for agent in self._seats}
        self.action_spaces = {agent: _AnyText() for agent in self._seats}

    def observation_space(self, agent: str) -> Text:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Text:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[Texts, Infos]:
        """A seed deals the same world as in a tournament. Without one, the last seed draws the next."""
        self._seeds = self._seeds if seed is None else Random(int(seed))
        dealt = self._seeds.getrandbits(62) if seed is None else int(seed)
        plan = MatchPlan("training", self._game.name, self._options, "solo", dealt, dealt, 0, self._occupants)
        self._referee = Referee(self._game, plan)
        self.agents = self.possible_agents[:]
        self._open_stop()
        return self._observe({})

    def step(
        self, actions: Mapping[str, str]
    ) -> tuple[Texts, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """An action is a model's reply in the text protocol. That of an agent who is waiting is ignored."""
        if not self.agents:
            raise RuntimeError("The match is over, or has not begun. Call reset().")
        answered = {
            seat: self._act(self._acting[seat], actions.get(agent, ""))
            for agent, seat in self._seats.items()
            if seat in self._acting
        }
        if not self._acting and self._referee.match.stop:
            self._referee.close_stop()
            self._open_stop()
        observations, infos = self._observe(answered)
        over = self._referee.match.stop is None
        rewards = dict.fromkeys(self._seats, 0.0)
        if over:
            self.agents, ends = [], self._referee.match.world.outcomes()
            for agent, seat in self._seats.items():
                rewards[agent] = float(ends[seat].score)
                infos[agent] |= {
                    "status": ends[seat].status,
                    "role": ends[seat].role,
                    "details": dict(ends[seat].details),
                }
        return (
            observations,
            rewards,
            dict.fromkeys(self._seats, over),
            dict.fromkeys(self._seats, False),
            infos,
        )

    def _open_stop(self) -> None:
        """Run on to a stop at which an agent acts, or to the end."""
        self._acting = {}
        while self._referee.match.stop:
            for turn in self._referee.open_stop():
                self._acting[turn.seat] = _Acting(turn, prompt.opening(str(turn.briefing), turn.memory))
            if self._acting:
                return
            self._referee.close_stop()

    def _act(self, acting: _Acting, action: str) -> str:
        """Run its calls, and give their results. The stop ends for it as it would for a model."""
        if not isinstance(action, str):
            raise TypeError(f"An action is text, not {type(action).__name__}.")
        acting.steps, acting.tries = acting.steps + 1, acting.tries + 1
        turn, results = acting.turn, []
        calls = self._protocol.calls_in(Reply(text=split_reply(action)[0]))
        for call in calls[: MOST_CALLS_A_STOP - turn.calls]:
            if self._referee.match.is_deciding(turn.seat):
                results.append(f"Result of {call.name}:\n{self._run(acting, call)}")
        acting.observation = (
            prompt.paragraphs(*results) or f"{prompt.NUDGES['prose']} {prompt.how_to_end(self._tools)}"
        )
        has_ended = not self._referee.match.is_deciding(turn.seat) or not (
            calls or any(t.ends_stop for t in self._tools)
        )
        if has_ended or acting.tries >= _LIMITS.max_tries or acting.steps >= _LIMITS.max_steps:
            self._referee.finish(turn, Closing("done" if has_ended else "gave_up"))
            del self._acting[turn.seat]
        return acting.observation

    def _run(self, acting: _Acting, call: ToolCall) -> str:
        try:
            arguments = json.loads(encode_arguments(call.read_arguments()))
        except ValueError as error:
            return prompt.unreadable_arguments(str(error))
        try:
            answer = str(self._referee.take_call(acting.turn, short(call.name, LONGEST_NAME), arguments))
        except Refused as refusal:
            answer = str(refusal)
            if refusal.code in UNUSABLE_CALL_CODES:
                return answer
        acting.tries = 0
        return answer

    def _observe(self, answered: Mapping[int, str]) -> tuple[Texts, Infos]:
        observations, infos = {}, {}
        for agent, seat in self._seats.items():
            acting = self._acting.get(seat)
            observations[agent] = acting.observation if acting else ""
            infos[agent] = {
                "acting": bool(acting),
                "new_stop": bool(acting and not acting.steps),
                "results": answered.get(seat, ""),
            }
        return observations, infos
