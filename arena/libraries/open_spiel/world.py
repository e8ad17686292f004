"""An OpenSpiel state as a world. A stop is one move, or one round of simultaneous moves."""

from bisect import bisect_right
from collections import Counter
from itertools import accumulate
from random import Random
from typing import Any

import pyspiel

from arena.engine import Done, Options, Outcome, Refused, Stop, Stream, View, World, tool
from arena.engine.errors import quote
from arena.engine.games.kit import Offer, OneOf
from arena.engine.speech import one_line
from arena.engine.streams import derive_seed
from arena.engine.views import Facts
from arena.libraries.events import Ended, Played
from arena.libraries.open_spiel.loading import TEAM_GAMES, is_open, load
from arena.libraries.open_spiel.twins import find_twin, view_of

_RESOLUTION = 2**53
_MOVES_RECALLED = 40


class Briefing(View):
    player: int
    view: str
    # All of them where nothing is hidden, and otherwise the seat's own.
    recent_moves: tuple[str, ...]
    offers: tuple[Offer, ...]
    # For a search: OpenSpiel's name for the game, and where nothing is hidden, the actions so far.
    game: str
    history: tuple[int, ...] | None

    @property
    def legal_moves(self) -> tuple[str, ...]:
        return tuple(self.offers[0].choices["action"].values)

    def __str__(self) -> str:
        paragraphs = (
            f"You are player {self.player}.",
            self.view.strip("\n") and f"What you know:\n{self.view.strip(chr(10))}",
            self.recent_moves and "\n".join(["The latest moves that you saw:", *self.recent_moves]),
            "\n".join(["Your legal moves, one a line:", *self.legal_moves]),
        )
        return "\n\n".join(text for text in paragraphs if text)


def named_actions(state: Any, seat: int) -> dict[str, int]:
    """The legal ones. Where the library gives two the same string, the second is numbered."""
    named, seen = {}, Counter[str]()
    for action in state.legal_actions(seat):
        text = one_line(state.action_to_string(seat, action))
        seen[text] += 1
        named[text if seen[text] == 1 else f"{text} #{seen[text]}"] = action
    return named


class SpielWorld(World):
    def __init__(self, name: str, seed: int, options: Options) -> None:
        super().__init__()
        self._name, self._seed = name, seed
        self._game = load(name, options)
        self._state = self._game.new_initial_state()
        self._moves: list[Played] = []
        self._draws = self._stops = 0
        # By deciding seat.
        self._legal: dict[int, dict[str, int]] = {}
        self._chosen: dict[int, str] = {}

    def run_clock(self) -> Stop | None:
        state = self._state
        if self._legal:
            self._make_moves()
        while state.is_chance_node():
            self._draw()
        if state.is_terminal():
            self.events.append(Ended(text=str(state)))
            return None
        self._stops += 1
        seats = range(state.num_players()) if state.is_simultaneous_node() else [state.current_player()]
        self._legal = {seat: legal for seat in seats if (legal := named_actions(state, seat))}
        return Stop(tuple(self._legal), f"move {self._stops}")

    def choose(self, seat: int, action: str) -> None:
        legal, wanted = self._legal[seat], one_line(action)
        alike = [wanted] if wanted in legal else [each for each in legal if each.lower() == wanted.lower()]
        if len(alike) != 1:
            raise Refused("illegal_move", f"{quote(action)} is not legal now. Copy one of your legal moves.")
        self._chosen[seat] = alike[0]

    def briefing(self, seat: int) -> Briefing:
        sees_all = is_open(self._game)
        seen = [move for move in self._moves if sees_all or move.seat == seat][-_MOVES_RECALLED:]
        return Briefing(
            player=seat,
            view=view_of(self._state, seat),
            recent_moves=tuple(
                f"{'chance' if move.seat is None else f'player {move.seat}'}: {move.text}" for move in seen
            ),
            offers=(Offer(move="move", choices=Facts({"action": OneOf(values=tuple(self._legal[seat]))})),),
            game=str(self._game),
            history=tuple(self._state.history()) if sees_all else None,
        )

    def state(self) -> object:
        return self._seed, self._state.history(), str(self._state), sorted(self._chosen.items())

    def outcomes(self) -> list[Outcome]:
        has_roles = self._game.get_type().utility == pyspiel.GameType.Utility.GENERAL_SUM
        teams = self.sides() if self._name in TEAM_GAMES else [None] * self._game.num_players()
        return [
            Outcome(score, role=f"player {seat}" if has_roles and len(teams) == 2 else "player", team=team)
            for seat, (score, team) in enumerate(zip(self._state.returns(), teams, strict=True))
        ]

    def score_so_far(self, seat: int) -> float:
        return float(self._state.player_return(seat))

    def sides(self) -> list[str]:
        """Partners sit opposite."""
        return [f"team {seat % 2}" for seat in range(self._game.num_players())]

    def progress(self) -> float:
        return 1.0 if self._state.is_terminal() else min(1.0, self._stops / int(self._game.max_game_length()))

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
            self._legal = {each: named_actions(twin, each) for each in self._legal}
        self._chosen |= {each: rng.choice(list(legal)) for each, legal in self._legal.items() if each != seat}

    def _make_moves(self) -> None:
        """A missing move is drawn at random, so that failing to answer is never a strategy."""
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
