"""Football's sentences in a person's words: names for ids, buttons for tools, and sums in millions."""

import re
from collections.abc import Callable
from string import ascii_uppercase
from typing import Any

from arena.engine.football import constants as c
from arena.engine.football.league import League
from arena.engine.football.names import PLAYER_NAMES
from arena.engine.football.players import ACADEMY

# By the name that the engine gives each piece of advice.
ADVICE = {
    "confirm_draft": "Press Continue to confirm",
    "draft_first": "Press Submit draft, then Continue",
    "advance": "press Continue",
    "wait_for_window": "Wait until the window is open",
    "offer_contract": "Press Offer terms",
    "list_player": "press List under Squad",
    "list_instead": "Try listing him instead",
    "make_transfer_offer": "Press Bid under Market",
    "promote_youth": "Promote him first, under Club",
    "get_youth_academy": "See Club",
    "after_draft": "See Squad and Market",
    "get_draft_pool": "the draft list",
    "get_inbox": "under Older messages",
    "bid_at_auction": "at auction",
    "more_years": "Choose more years than",
    # The page offers only what can be chosen.
    "where_to_look": "",
}
_SETTINGS = {
    "injured_from": "injuries",
    "confidence_below": "the board's confidence",
    "cash_below": "low cash",
    "rest_at": "rest at fatigue",
}


def wordings(league: League) -> dict[str, Callable[[Any], str]]:
    """Return how a person reads each kind of part that the engine's `parts.py` makes."""
    return {
        "money": money,
        "unit": lambda _: "",
        "player": lambda named: name_of(league, named[0]) if named[0] in league.players.row_of else named[1],
        "players": lambda players: ", ".join(name_of(league, player) for player in players),
        "offer": lambda _: "The offer",
        "id": lambda _: "",
        "settings": lambda names: ", ".join(_SETTINGS[name] for name in names),
    }


def money(thousands: int) -> str:
    """Return a sum as in 850k or 6.302M. It is exact, since the reader may have to type it."""
    if abs(thousands) < 1000:
        return f"{thousands}k" if thousands else "0"
    return re.sub(r"0{1,2}$", "", f"{thousands / 1000:,.3f}") + "M"


def name_of(league: League, player: int) -> str:
    """Return a player's name, with initials made from his id if another at his club has that name too."""
    players = league.players
    if (row := players.row_of.get(player)) is None:
        return f"player {player}"
    name = PLAYER_NAMES[players.name.item(row)]
    is_youth = (players.place >= ACADEMY) & (players.place < ACADEMY + c.CLUBS)
    clubs = players.place - ACADEMY * is_youth
    namesakes = (players.name == players.name[row]) & (clubs == clubs[row])
    letters = (ascii_uppercase[player // place % len(ascii_uppercase)] for place in (1, len(ascii_uppercase)))
    return f"{name} {''.join(letters)}" if namesakes.sum() > 1 else name


def with_bare_sums(text: str) -> str:
    """Reword a scripted manager's message, in which every long number is a sum."""
    return re.sub(r"\b\d{3,}\b", lambda found: money(int(found[0])), text)
