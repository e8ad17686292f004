"""Any world as a PettingZoo `ParallelEnv`, with the text that a model sees and the calls that it writes."""

import string
from collections.abc import Mapping, Sequence
from typing import Any

from arena.agents import Reply
from arena.agents.llm import prompt
from arena.agents.llm.call_formats import TextProtocol
from arena.agents.models.settings import ModelSettings
from arena.agents.models.thoughts import split_reply
from arena.tournaments.referee.referee import seat_tools
from arena.tournaments.referee.scoresheet import SeatTurn
from arena.training.episodes import Episodes, Rewards
from arena.training.seat_loop import SeatLoop
from arena.training.starts import Start

try:
    from gymnasium.spaces import Text
    from pettingzoo import ParallelEnv
except ImportError as error:
    raise ImportError(
        "arena.training.parallel_env needs PettingZoo. Run pip install 'touchline-arena[pettingzoo]'."
    ) from error

_SETTINGS = ModelSettings(tool_protocol="text")
_SAMPLED_LENGTH = 40
# The status of a match that our limit on its length ended, and not its rules.
_CUT_OFF = "cut_off"

Texts = dict[str, str]
Infos = dict[str, dict[str, Any]]


class _AnyText(Text):
    """A space of any text, in scripts that no `charset` could list. Its samples are short and plain."""

    def __init__(self) -> None:
        super().__init__(_SAMPLED_LENGTH, min_length=0, charset=string.printable)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)


class ArenaEnv(Episodes, ParallelEnv):  # type: ignore[misc]
    """A PettingZoo environment in which a step is one reply from each agent that has to decide."""

    def __init__(
        self,
        game: str,
        options: Mapping[str, Any] | None = None,
        *,
        seats: Sequence[int] | None = None,
        rivals: str | None = None,
        rewards: Rewards = "final",
        revision: int | None = None,
    ) -> None:
        """Make an environment, which `reset` then starts.

        Args:
            game: The game's name.
            options: Its options, as in a tournament file.
            seats: The seats that agents play, as `seat_0` and so on. By default they play all.
            rivals: The anchor that plays the other seats. By default the house does.
            rewards: When the score is paid: at the "final" step, after each "season", or after each "stop".
            revision: The revision of the game's rules. By default it is the newest.
        """
        super().__init__(game, options, seats, rivals, rewards, revision)
        found, self._seats = self._game, {f"seat_{seat}": seat for seat in self.seats}
        validated = found.options.model_validate(self._options)
        tools = seat_tools(found, validated)
        self._acting: dict[int, SeatLoop] = {}

        self.metadata = {"name": f"{game.replace('/', '-')}_v{found.rules_version}", "render_modes": []}
        self.render_mode = None
        self.system_prompt = prompt.system_prompt(
            found.rulebook(validated), tools, TextProtocol(tools).guide, ""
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
        """Begin a match, and return each agent's observation and info.

        Args:
            seed: Deals the same world as in a tournament. Without one, the last seed draws the next.
            options: May hold a `position`, as `ChatEnv.reset` takes it.
        """
        self._reset(seed, options.get("position") if isinstance(options, Mapping) else None)
        return self._observe({})

    def step(
        self, actions: Mapping[str, str]
    ) -> tuple[Texts, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Run the agents' calls, and return observations, rewards, terminations, truncations and infos.

        Args:
            actions: Each agent's reply, in the text protocol. That of an agent who is waiting is ignored.
        """
        if not self.agents:
            raise RuntimeError("The match is over, or has not begun. Call reset().")
        given = {seat: actions.get(agent, "") for agent, seat in self._seats.items() if seat in self._acting}
        for action in given.values():
            if not isinstance(action, str):
                raise TypeError(f"An action is text, not {type(action).__name__}.")
        self._steps.append(("step", dict(actions)))
        answered = {seat: self._act(self._acting[seat], action) for seat, action in given.items()}
        if not self._acting and not self.done:
            self._close_stop()
        observations, infos = self._observe(answered)
        over, paid = self.done, self._pay()
        rewards = {agent: paid[seat] for agent, seat in self._seats.items()}
        truncations = dict.fromkeys(self._seats, False)
        if over:
            self.agents, ends = [], self._referee.match.world.outcomes()
            for agent, seat in self._seats.items():
                truncations[agent] = self.void or ends[seat].status == _CUT_OFF
                infos[agent] |= {
                    "status": ends[seat].status,
                    "role": ends[seat].role,
                    "details": dict(ends[seat].details),
                }
        terminations = {agent: over and not truncations[agent] for agent in self._seats}
        return observations, rewards, terminations, truncations, infos

    def _begin(self, start: Start) -> None:
        self.agents = self.possible_agents[:]
        super()._begin(start)

    def _open(self, turns: list[SeatTurn]) -> None:
        self._acting = {turn.seat: SeatLoop(self._referee, turn, _SETTINGS) for turn in turns}

    def _act(self, loop: SeatLoop, action: str) -> str:
        """Run an action's calls, and return their results."""
        turn, earlier = loop.turn, len(loop.turn.log)
        loop.answer(Reply(text=split_reply(action)[0]))
        if not loop.ending:
            return _latest(loop)
        self._referee.finish(turn, loop.closing)
        del self._acting[turn.seat]
        # The loop sends no request after its last reply, so those results are only in the log.
        return prompt.paragraphs(*(f"Result of {row.tool}:\n{row.reply}" for row in turn.log[earlier:]))

    def _observe(self, answered: Mapping[int, str]) -> tuple[Texts, Infos]:
        observations, infos = {}, {}
        for agent, seat in self._seats.items():
            acting = self._acting.get(seat)
            observations[agent] = _latest(acting) if acting else ""
            infos[agent] = {
                "acting": bool(acting),
                "new_stop": bool(acting and not acting.request.has_history),
                "results": answered.get(seat, ""),
            }
        return observations, infos


def _latest(loop: SeatLoop) -> str:
    return str(loop.request.messages[-1]["content"])


parallel_env = ArenaEnv
