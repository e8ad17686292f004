"""An OpenSpiel state as a world. A stop is one move, or one round of simultaneous moves."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import accumulate
from random import Random
from typing import Any

import pyspiel

from arena.engine import Done, Outcome, Refused, Stop, Stream, View, World, tool
from arena.engine.errors import quote
from arena.engine.games.kit import Offer, OneOf
from arena.engine.speech import one_line
from arena.engine.streams import derive_seed
from arena.engine.views import Facts
from arena.worlds.libraries.events import Ended, Played
from arena.worlds.libraries.open_spiel.information import find_twin, view_of
from arena.worlds.libraries.open_spiel.loading import TEAM_GAMES, Parameters, is_open, load
from arena.worlds.libraries.open_spiel.recall import Recall, recall_for

_RESOLUTION = 2**53
# The library's own error is a RuntimeError, and C++'s standard ones arrive as these.
_LIBRARY_ERRORS = (RuntimeError, IndexError, ValueError, OverflowError)


class Briefing(View):
    player: int
    view: str
    # Oldest first, and only as far as the seat saw them.
    recent_moves: tuple[str, ...]
    offers: tuple[Offer, ...]
    # For a search: OpenSpiel's name for the game, and where nothing is hidden, the actions so far.
    game: str
    history: tuple[int, ...] | None

    @property
    def legal_moves(self) -> tuple[str, ...]:
        return tuple(self.offers[0].choices["action"].values)

    def around_history(self) -> tuple[str, str]:
        known = self.view.strip("\n")
        opening = f"You are player {self.player}." + (known and f"\n\nWhat you know:\n{known}")
        return opening, "\n".join(["\n\nYour legal moves, one a line:", *self.legal_moves])

    def __str__(self) -> str:
        opening, ending = self.around_history()
        moves = "\n".join(["\n\nThe latest moves that you saw:", *self.recent_moves])
        return opening + (moves if self.recent_moves else "") + ending


def named_actions(state: Any, seat: int) -> dict[str, int]:
    """Return a seat's legal actions by name. Where two have the same name, the second is numbered."""
    named, seen = {}, Counter[str]()
    for action in state.legal_actions(seat):
        text = one_line(state.action_to_string(seat, action))
        seen[text] += 1
        named[text if seen[text] == 1 else f"{text} #{seen[text]}"] = action
    return named


class SpielWorld(World):
    def __init__(
        self, name: str, seed: int, options: Parameters, recall: Callable[[Any], Recall] = recall_for
    ) -> None:
        super().__init__()
        self._name, self._seed = name, seed
        self._game = load(name, options)
        self._state = self._game.new_initial_state()
        self._moves: list[Played] = []
        self._recall = recall(self._game)
        self._draws = self._stops = 0
        # By deciding seat.
        self._legal: dict[int, dict[str, int]] = {}
        self._chosen: dict[int, str] = {}
        self._views: dict[int, str] = {}
        # Set if the library fails.
        self._void: list[Outcome] = []

    def run_clock(self) -> Stop | None:
        movers = tuple(self._legal)
        try:
            return self._advance()
        except _LIBRARY_ERRORS as error:
            if not movers:
                raise
            reason, seats = f"The game raised {type(error).__name__}.", range(self._game.num_players())
            self._void = [Outcome.void(reason, on_its_move=seat in movers) for seat in seats]
            self.events.append(Ended(text=reason))
            return None

    def choose(self, seat: int, action: str) -> None:
        legal, wanted = self._legal[seat], one_line(action)
        alike = [wanted] if wanted in legal else [each for each in legal if each.lower() == wanted.lower()]
        if len(alike) != 1:
            raise Refused("illegal_move", f"{quote(action)} is not legal now. Copy one of your legal moves.")
        self._chosen[seat] = alike[0]

    def briefing(self, seat: int) -> Briefing:
        return Briefing(
            player=seat,
            view=self._views[seat],
            recent_moves=self._recall.latest(seat),
            offers=(Offer(move="move", choices=Facts({"action": OneOf(values=tuple(self._legal[seat]))})),),
            game=str(self._game),
            history=tuple(self._state.history()) if is_open(self._game) else None,
        )

    def state(self) -> object:
        if self._void:
            # The library may have left its state half changed.
            return self._seed, [move.action for move in self._moves]
        return self._seed, self._state.history(), str(self._state), sorted(self._chosen.items())

    def outcomes(self) -> list[Outcome]:
        if self._void:
            return self._void
        has_roles = self._game.get_type().utility == pyspiel.GameType.Utility.GENERAL_SUM
        teams = self.sides() if self._name in TEAM_GAMES else [None] * self._game.num_players()
        return [
            Outcome(score, role=f"player {seat}" if has_roles and len(teams) == 2 else "player", team=team)
            for seat, (score, team) in enumerate(zip(self._state.returns(), teams, strict=True))
        ]

    def score_so_far(self, seat: int) -> float:
        return float(self._state.player_return(seat))

    def sides(self) -> list[str]:
        """Return each seat's team. Partners sit opposite."""
        return [f"team {seat % 2}" for seat in range(self._game.num_players())]

    def progress(self) -> float:
        is_over = self._void or self._state.is_terminal()
        return 1.0 if is_over else min(1.0, (self._stops - 1) / int(self._game.max_game_length()))

    def owes_move(self, seat: int) -> bool:
        return seat not in self._chosen

    def reseed(self, seed: int) -> None:
        self._seed = derive_seed(self._seed, seed)

    def sample_call(self, seat: int, rng: Random) -> tuple[str, dict[str, Any]]:
        return "move", {"action": rng.choice(list(self._legal[seat]))}

    def has_secrets(self, seat: int) -> bool:
        has_unseen_past = not is_open(self._game) and any(move.seat != seat for move in self._moves)
        return has_unseen_past or len(self._legal) > 1

    def alter_secrets(self, seat: int, rng: Random) -> None:
        if not is_open(self._game) and (twin := find_twin(self._state, seat, rng)):
            self._state = twin
            self._look(self._legal)
        self._chosen |= {each: rng.choice(list(legal)) for each, legal in self._legal.items() if each != seat}

    def _advance(self) -> Stop | None:
        state, known = self._state, len(self._moves)
        if self._legal:
            self._make_moves()
        while state.is_chance_node():
            self._draw()
        if state.is_terminal():
            self.events.append(Ended(text=str(state)))
            return None
        self._stops += 1
        self._recall.note(self._moves[known:], state)
        self._look(range(state.num_players()) if state.is_simultaneous_node() else [state.current_player()])
        return Stop(tuple(self._legal), f"move {self._stops}")

    def _look(self, seats: Iterable[int]) -> None:
        """Ask the library now for all that briefings need, so that it can fail only while the clock runs."""
        self._legal = {seat: legal for seat in seats if (legal := named_actions(self._state, seat))}
        self._views = {seat: view_of(self._state, seat) for seat in self._legal}

    def _make_moves(self) -> None:
        """Apply the chosen moves. A missing one is random, so that silence is never a strategy."""
        actions = {}
        for seat, legal in self._legal.items():
            default = Stream(self._seed, "default").pick(len(legal), self._stops, seat)
            text = self._chosen.get(seat, list(legal)[default])
            actions[seat] = legal[text]
            self._record(Played(seat=seat, text=text, action=legal[text]))
        if self._state.is_simultaneous_node():
            seats = range(self._state.num_players())
            self._state.apply_actions([actions.get(seat, pyspiel.INVALID_ACTION) for seat in seats])
        else:
            self._state.apply_action(*actions.values())
        self._legal, self._chosen = {}, {}

    def _draw(self) -> None:
        actions, odds = zip(*self._state.chance_outcomes(), strict=True)
        bounds = list(accumulate(odds))
        share = Stream(self._seed, "chance").pick(_RESOLUTION, self._draws) / _RESOLUTION
        action = actions[min(bisect_right(bounds, share * bounds[-1]), len(actions) - 1)]
        self._draws += 1
        text = one_line(self._state.action_to_string(pyspiel.PlayerId.CHANCE, action))
        self._record(Played(seat=None, text=text, action=action))
        self._state.apply_action(action)

    def _record(self, move: Played) -> None:
        self._moves.append(move)
        self.events.append(move)


@tool(ends_stop=True)
def move(world: SpielWorld, seat: int, *, action: str) -> Done:
    """Make one of the legal moves that your briefing lists, written as it is there."""
    world.choose(seat, action)
    return Done(message="Done.")
