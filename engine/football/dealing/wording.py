"""A deal's terms in words."""

from arena.engine.football.dealing.terms import Pledge, Terms
from arena.engine.football.league import League
from arena.engine.football.parts import by_names, money
from arena.engine.views.sentences import Part, sentence


def in_words(league: League, terms: Terms, we: str = "you", they: str = "they") -> str:
    """Return the terms as clauses, for the side that sees them so. Either side may be given its name."""
    clauses = []
    for who, side in ((we, terms), (they, terms.turned())):
        ending = "" if who in ("you", "they") else "s"
        for verb, ids in (("give", side.give), ("lend", side.lend)):
            if ids:
                players = by_names(league.players, [league.players.row_of[player] for player in ids])
                clauses.append(sentence("{} {}{} {}", who, verb, ending, players))
        if side.cash > 0:
            clauses.append(sentence("{} pay{} {}", who, ending, money(side.cash)))
        clauses += [sentence("{} pledge{} {}", who, ending, _pledged(pledge)) for pledge in side.we_pledge]
    return sentence(", ".join("{}" for _ in clauses), *clauses) if clauses else "nothing changes hands"


def _pledged(pledge: Pledge) -> Part:
    return Part("pledge", tuple(pledge), f'"{pledge}"')
