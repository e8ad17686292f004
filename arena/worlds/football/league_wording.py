"""The league edition's pledges, claims and deals in a person's words."""

from collections.abc import Callable
from typing import Any

from arena.engine.football.dealing.terms import Claim, Pledge
from arena.engine.football.league import League
from arena.engine.football.names import CLUB_NAMES
from arena.engine.football.players import ABROAD, ACADEMY
from arena.worlds.football.wording import money, name_of


def wordings(league: League) -> dict[str, Callable[[Any], str]]:
    """Return how a person reads each kind of part that the engine's `dealing/wording.py` makes."""
    return {
        "pledge": lambda fields: _pledge(league, Pledge(*fields)),
        "pledge to": lambda given: f"to {given[1]} {_pledge(league, Pledge(*given[0]))}",
        "claim": lambda fields: _claim(league, Claim(*fields)),
        "flawed": lambda player: f"{_name(league, player)} has a flaw",
        "deal": lambda _: "a deal",
        "that one": lambda noun: f"That {noun}",
        "players": lambda players: ", ".join(_name(league, player) for player in players),
    }


def subject_of(league: League, claim: Claim) -> str:
    """Return the name of the player or club that a claim is about."""
    if not claim.is_about_a_player:
        return CLUB_NAMES[claim.subject]
    row = league.players.row_of.get(claim.subject)
    # A club may speak of its own youth, whom its hearer can't look up.
    if row is None or ACADEMY <= league.register.place[row] < ABROAD:
        return "an unknown player"
    return name_of(league, claim.subject)


def _name(league: League, player: int) -> str:
    """Return a player's name. News of a deal can be read after he has left the world."""
    return name_of(league, player) if player in league.players.row_of else "a retired player"


def _pledge(league: League, pledge: Pledge) -> str:
    if pledge.kind == "vote":
        return f"to vote {pledge.side}"
    if pledge.kind == "skip":
        return f"to stay out of the auction of {_name(league, pledge.player)}"
    deed = "pay" if pledge.kind == "pay" else f"sell {_name(league, pledge.player)} for"
    return f"to {deed} {money(pledge.amount)} in season {pledge.season}"


def _claim(league: League, claim: Claim) -> str:
    said = {
        "ability": f"has ability {claim.figure}",
        "sound": "has no flaw",
        "cheated": "cheated",
        "honest": "was honest",
    }
    return f"{subject_of(league, claim)} {said[claim.kind]}"
