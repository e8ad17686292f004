"""Estimates what a seat costs a model, by sizing the conversation that a house manager's play would make."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Any

from arena.agents import Agent, Request, Turn, Usage
from arena.agents.anchors import anchors_for
from arena.agents.models.pricing import cost_of, worst_case_of
from arena.agents.models.settings import ModelSettings
from arena.agents.models.usage import BYTES_PER_TOKEN
from arena.engine import Game
from arena.engine.games.kit import SAY
from arena.engine.registry import find_game
from arena.engine.speech import LONGEST_MESSAGE
from arena.tournaments.referee.referee import seat_tools
from arena.tournaments.referee.trial import play_trial

# Tables of numbers take more tokens than prose of the same length.
_TABLE_BYTES_PER_TOKEN = 2
_TOKENS_A_CALL = 40
# The dear end of the range: a model that takes twice the steps, fills its notes and thinks at length.
_WORDY_STEPS, _WORDY_REPLY_TOKENS = 2, 1_000


@dataclass
class SeatLoad:
    """One seat of one match, at one request a tool call and one more to end each stop."""

    stops: int = 0
    requests: int = 0
    # Summed over requests: the whole prompt, and the part of it that no earlier request held.
    input_tokens: int = 0
    fresh_tokens: int = 0
    # What a wordy model's prompts hold and a script's don't: the talk so far, at half length.
    unseen_tokens: int = 0
    # The first prompt of each stop but the first, added up.
    later_opening_tokens: int = 0

    @property
    def later_prompt(self) -> float:
        return self.later_opening_tokens / max(self.stops - 1, 1)


@dataclass(frozen=True)
class Estimate:
    requests: int
    usage: Usage
    cost_usd: float | None


def load_of_seat(game: Game, options: dict[str, Any]) -> SeatLoad:
    """Return the stops, requests and tokens of a seat. This is cached, since it takes a whole match."""
    return _remembered_load(game.name, game.rules_version, json.dumps(options, sort_keys=True))


@cache
def _remembered_load(game: str, revision: int, options: str) -> SeatLoad:
    return measure_seat(find_game(game, revision), json.loads(options))


def measure_seat(game: Game, options: dict[str, Any]) -> SeatLoad:
    load = SeatLoad()
    manager = anchors_for(game)[game.house[0]].agent_class()

    class Measured(Agent):
        # The tokens of its last stop's conversation, if a later round can go on in that.
        carried = 0

        async def play(self, turn: Turn) -> None:
            schemas = json.dumps([tool.to_json() for tool in turn.tools])
            goes_on = turn.round > 1 and self.carried
            prompt = self.carried if goes_on else (len(turn.rules) + len(schemas)) // BYTES_PER_TOKEN
            real_call = turn.call

            def ask(about: object) -> None:
                nonlocal prompt
                fresh = len(str(about)) // _TABLE_BYTES_PER_TOKEN + _TOKENS_A_CALL
                prompt += fresh
                load.requests += 1
                load.input_tokens += prompt
                load.fresh_tokens += fresh

            async def call(tool: str, /, **arguments: Any) -> Any:
                reply = await real_call(tool, **arguments)
                if tool not in enders:
                    ask(reply)
                return reply

            load.stops += 1
            ask(turn.briefing.abridged() if goes_on else turn.briefing)
            load.later_opening_tokens += prompt * (load.stops > 1)
            enders = {tool.name for tool in turn.tools if tool.ends_stop}
            turn.call = call  # type: ignore[method-assign]
            await manager.play(turn)
            self.carried = prompt if turn.round < turn.rounds else 0

    trial = play_trial(game, 0, options, [Measured])
    turns_to_speak = sum(tally.stops for tally in trial.tallies) if _has_talk(game, options) else 0
    load.unseen_tokens = turns_to_speak * LONGEST_MESSAGE // 4 // BYTES_PER_TOKEN
    return load


def _has_talk(game: Game, options: dict[str, Any]) -> bool:
    return any(tool.name == SAY.name for tool in seat_tools(game, game.options.model_validate(options)))


def estimate(load: SeatLoad, settings: ModelSettings, memory_tokens: int) -> tuple[Estimate, Estimate]:
    """Estimate a seat's use twice: for a terse model with cached prompts, and for a wordy one without."""
    reply = min(settings.max_tokens or _WORDY_REPLY_TOKENS, _WORDY_REPLY_TOKENS)
    steps = load.requests * _WORDY_STEPS
    terse = Usage(load.input_tokens, load.input_tokens - load.fresh_tokens, load.requests * _TOKENS_A_CALL)
    wordy = Usage(
        load.input_tokens * _WORDY_STEPS + steps * (load.unseen_tokens + memory_tokens), 0, steps * reply
    )
    return _priced(load.requests, terse, settings), _priced(steps, wordy, settings)


def reservation_usd(load: SeatLoad, settings: ModelSettings) -> float:
    """Return what a request of the usual size sets aside before it leaves."""
    prompt = " " * (load.input_tokens // max(load.requests, 1) * BYTES_PER_TOKEN)
    return worst_case_of(settings, Request([{"role": "user", "content": prompt}]))


def _priced(requests: int, usage: Usage, settings: ModelSettings) -> Estimate:
    # Priced as so many average requests, since a provider's rate can depend on a prompt's length.
    each = Usage(
        *(
            tokens // max(requests, 1)
            for tokens in (usage.input_tokens, usage.cached_tokens, usage.output_tokens)
        )
    )
    cost = cost_of(settings, each)
    return Estimate(requests, usage, None if cost is None else cost * requests)
