"""A deal's terms in words, and the parts of the league's sentences that a person reads in other words."""

from arena.engine.football.dealing.terms import Claim, Pledge, Terms
from arena.engine.football.league import League
from arena.engine.football.names import CLUB_NAMES
from arena.engine.football.parts import by_names, money
from arena.engine.views.sentences import Part, sentence


def in_words(league: League, terms: Terms, we: str = "you", they: str = "they") -> str:
    """Return the terms as clauses, for the side that sees them so. Either side may be given its name."""
    goods, payments = [], []
    for who, side in ((we, terms), (they, terms.turned())):
        ending = "" if who in ("you", "they") else "s"
        for verb, ids in (("give", side.give), ("lend", side.lend)):
            if ids:
                players = by_names(league.players, [league.players.row_of[player] for player in ids])
                goods.append(sentence("{} {}{} {}", who, verb, ending, players))
        if side.cash > 0:
            payments.append(sentence("{} pay{} {}", who, ending, money(side.cash)))
        payments += [sentence("{} pledge{} {}", who, ending, pledged(pledge)) for pledge in side.we_pledge]
    clauses = goods + payments
    return sentence(", ".join("{}" for _ in clauses), *clauses) if clauses else "nothing changes hands"


def pledged(pledge: Pledge, *, is_quoted: bool = True) -> Part:
    """Return a pledge as the phrase that tools take."""
    return Part("pledge", tuple(pledge), f'"{pledge}"' if is_quoted else str(pledge))


def pledged_to(pledge: Pledge, taker: int) -> Part:
    """Return a pledge as its phrase, and the club that it was given to."""
    return Part("pledge to", (tuple(pledge), CLUB_NAMES[taker]), f'"{pledge}" to {CLUB_NAMES[taker]}')


def claimed(claim: Claim) -> Part:
    """Return a claim as the phrase that tools take."""
    return Part("claim", tuple(claim), str(claim))


def flawed(player: int) -> Part:
    """Return the opposite of the claim that a player is sound."""
    return Part("flawed", player, f"{player} flawed")


def deal_number(deal_id: int) -> Part:
    """Return a deal as its id, within a sentence."""
    return Part("deal", deal_id, f"deal {deal_id}")


def that_one(noun: str, number: int) -> Part:
    """Return the deal or the pledge that a refused call named, at the start of a sentence."""
    return Part("that one", noun, f"{noun.capitalize()} {number}")
