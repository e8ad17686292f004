"""A seat's score. Logarithms and powers use `decimal`, which gives the same digits on every machine."""

from decimal import Decimal, localcontext

from arena.engine.football import constants as c
from arena.engine.football.arithmetic import EXACT
from arena.engine.football.club import Career
from arena.engine.world import Outcome

_THOUSANDS_IN_A_MILLION = 1000
_PLACES = 6


def outcome(career: Career, seasons: int) -> Outcome:
    with localcontext(EXACT):
        growth = (
            _mean([wealth.net_worth for wealth in career.wealth]) - career.opening_worth - career.bail_outs
        )
        growth /= _THOUSANDS_IN_A_MILLION
        squad = _mean([wealth.squad_value for wealth in career.wealth]) / _THOUSANDS_IN_A_MILLION
        raw = _term(Decimal(career.honours), c.HONOURS_TERM)
        raw += _term(growth, c.GROWTH_TERM) + _term(squad, c.SQUAD_TERM)

        rho = (Decimal(c.REVIVAL_KEPT) / 100) ** career.revivals_used
        if career.exit:
            lasted = Decimal(career.exit.season) / seasons
            rho *= Decimal(c.EARLY_EXIT_KEPT) / 100 * lasted * lasted.sqrt()
        details = {
            "honours": career.honours,
            "titles": career.titles,
            "net_worth_growth": _plain(growth),
            "squad_value": _plain(squad),
            "bail_outs": career.bail_outs / _THOUSANDS_IN_A_MILLION,
            "raw": _plain(raw),
            "rho": _plain(rho),
            "revivals_used": career.revivals_used,
            "out_season": career.exit.season if career.exit else None,
        }
        score = _plain(rho * raw if raw > 0 else raw)
    return Outcome(score, career.exit.status if career.exit else "completed", "manager", details)


def _term(amount: Decimal, term: tuple[int, int]) -> Decimal:
    weight, scale = term
    return (weight * (1 + abs(amount) / scale).ln()).copy_sign(amount)


def _mean(amounts: list[int]) -> Decimal:
    return Decimal(sum(amounts)) / len(amounts)


def _plain(number: Decimal) -> float:
    return float(round(number, _PLACES))
