"""Pledges and claims from the record, as the readers of a review or a site are told them."""

from collections.abc import Mapping

from arena.engine.football.dealing.terms import Claim, Pledge
from arena.worlds.football.wording import money


def player_in_words(player: int, names: Mapping[int, str]) -> str:
    return names.get(player, f"player {player}")


def pledge_in_words(pledge: Pledge, names: Mapping[int, str]) -> str:
    """Return what a pledge is to do, as in "pay 5.0M in season 3". `names` has players' names by id."""
    when = f" in season {pledge.season}" if pledge.season else ""
    player = player_in_words(pledge.player, names)
    return {
        "pay": f"pay {money(pledge.amount)}{when}",
        "sell": f"sell {player} for {money(pledge.amount)}{when}",
        "skip": f"stay out of the auction of {player}",
        "vote": f"vote {pledge.side}",
    }[pledge.kind]


def claim_in_words(claim: Claim, names: Mapping[int, str]) -> str:
    """Return what a claim says, as a clause. `names` has players' names by id."""
    if not claim.is_about_a_player:
        return str(claim)
    player = player_in_words(claim.subject, names)
    return f"{player} has ability {claim.figure}" if claim.kind == "ability" else f"{player} is sound"
