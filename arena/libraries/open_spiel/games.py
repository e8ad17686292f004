"""Declares an OpenSpiel game from what the library says of it."""

from functools import partial
from itertools import product
from typing import Any, Literal

import pyspiel

from arena.agents.anchors import anchor
from arena.engine import Game, Options
from arena.libraries.open_spiel.anchors import TreeSearch
from arena.libraries.open_spiel.loading import TEAM_GAMES, is_open, load, options_for
from arena.libraries.open_spiel.world import SpielWorld, move

_Type = pyspiel.GameType
_MOST_OUTCOMES_LISTED = 36
# OpenSpiel has no rulebooks, and these games' strings can't be guessed from their names.
_NOTES = {
    "kuhn_poker": "Each player antes 1 and gets one of the cards 0, 1 and 2, of which the highest wins. Bet "
    "bets 1 or calls. Pass checks, or folds to a bet. What you know is your card and then the betting, with "
    "p for Pass and b for Bet.",
    "leduc_poker": "The cards are 0 and 1 (jacks), 2 and 3 (queens), and 4 and 5 (kings). Each player antes "
    "1 and gets one. Each of two rounds allows two raises, of 2 and then of 4, and a public card is dealt "
    "between them. A pair wins, or else the higher card. In the betting, 0 is Fold, 1 Call and 2 Raise.",
    "liars_dice": "A bid such as 1-3 claims at least one 3 among all the dice. The highest face is wild. "
    "What you know is your dice and then the bids. Bid higher, or call Liar.",
    "goofspiel": "Each turn a point card is shown, and both bid a card from their hands at once. The higher "
    "bid takes its points. The remaining point cards are written in rising order, without spaces.",
}


def make_game(name: str, seats: int) -> Game:
    own_name = name.partition("/")[2]
    kind = (usual := pyspiel.load_game(own_name)).get_type()
    is_turn_based = kind.dynamics == _Type.Dynamics.SEQUENTIAL
    if is_open(usual) and is_turn_based and kind.reward_model == _Type.RewardModel.TERMINAL:
        anchor(name, "mcts")(TreeSearch)
    return Game(
        name=name,
        summary=f"{kind.long_name}, from OpenSpiel.",
        rules_version=1,
        seats=seats,
        options=options_for(own_name),
        deal=partial(SpielWorld, own_name),
        rulebook=partial(_rulebook, own_name),
        tools=(move,),
        house=("random",),
        rated_against=_rated_against(kind, seats),
        seating="sides" if own_name in TEAM_GAMES else "rotated" if seats > 1 else "shared",
        most_stops=lambda options: int(load(own_name, options).max_game_length()),
    )


def _rated_against(kind: Any, seats: int) -> Literal["match", "role", "nobody"]:
    if kind.utility == _Type.Utility.IDENTICAL:
        return "nobody"
    return "role" if kind.utility == _Type.Utility.GENERAL_SUM and seats == 2 else "match"


def _payoffs(game: Any) -> str:
    """Of a small game with one round, whose states say nothing of them."""
    start, seats = game.new_initial_state(), range(game.num_players())
    if game.max_game_length() > 1 or not start.is_simultaneous_node():
        return ""
    if game.num_distinct_actions() ** len(seats) > _MOST_OUTCOMES_LISTED:
        return ""
    lines = ["All move once, at the same time. The moves and then the returns, in the players' order:"]
    for actions in product(*map(start.legal_actions, seats)):
        (end := start.clone()).apply_actions(list(actions))
        moves = ", ".join(start.action_to_string(seat, action) for seat, action in enumerate(actions))
        lines.append(f"{moves}: {', '.join(f'{score:g}' for score in end.returns())}")
    return "\n".join(lines)


def _rulebook(name: str, options: Options) -> str:
    game = load(name, options)
    settings = ", ".join(f"{key}={value}" for key, value in options.model_dump().items() if value != "")
    paragraphs = (
        f"You play {game.get_type().long_name}, as the OpenSpiel library has it under the name {name}. "
        f"Players count from 0, and there are {game.num_players()}. Your score is your return, from "
        f"{game.min_utility():g} to {game.max_utility():g}. Make it as high as you can.",
        settings and f"Its settings: {settings}.",
        _NOTES.get(name, ""),
        _payoffs(game),
        "Each briefing shows what you know, in the library's notation, and your legal moves. Make one with "
        "move. If you make none, the referee picks a legal move at random.",
    )
    return "\n\n".join(filter(None, paragraphs))
