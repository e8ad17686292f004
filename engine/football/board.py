"""The board: its target, its confidence, and what follows a sacking or an insolvency."""

import numpy as np

from arena.engine.football import constants as c
from arena.engine.football.arithmetic import share
from arena.engine.football.club import Club, Exit, SeasonRecord, Wealth
from arena.engine.football.events import DismissalEvent, SeasonEvent, WarningEvent
from arena.engine.football.finance import net_worth
from arena.engine.football.league import League
from arena.engine.football.names import CLUB_NAMES
from arena.engine.football.parts import SETBACK
from arena.engine.football.scouting import reputation
from arena.engine.views.sentences import sentence


def note_opening_worth(league: League, club: Club) -> None:
    """Record the net worth that a club must beat.

    Cash counts in full here, or drafting the cheapest squad would lower the mark.
    """
    club.career.opening_worth = club.cash + share(league.squad_value(club.seat), c.SQUAD_WORTH)


def set_targets(league: League) -> None:
    """Set each board's target by the reputation of the whole squad, which no lineup can lower."""
    standing = reputation(league.players)
    strength = np.array(
        [np.sort(standing[league.squad(seat)])[-c.SMALLEST_SQUAD :].sum() for seat in range(c.CLUBS)]
    )
    numbers = league.constants
    for club in league.clubs:
        rank = 1 + int((strength > strength[club.seat]).sum())
        club.target = min(rank + numbers.target_slack, club.target + c.TARGET_EASES_BY, numbers.lowest_target)
        league.tell(club.seat, f"The board's target is position {club.target} or better.")


def overspends_on_wages(league: League, club: Club) -> bool:
    return league.wage_bill(club.seat) > share(club.revenue, c.WAGE_CEILING)


def review(league: League, club: Club) -> None:
    """Move the board's confidence after a month of fixtures, and warn or sack the manager."""
    worst, best = c.MONTHLY_VERDICT
    change = min(max(club.target - int(league.results.position[club.seat]), worst), best)
    if 2 * league.results.points[club.seat] < league.results.played:
        change -= league.constants.disgrace
    for about, guilty in (("wages", overspends_on_wages(league, club)), ("overdraft", club.cash < 0)):
        if guilty:
            change -= c.INDISCIPLINE
            league.record(WarningEvent, club.seat, about=about)
    before, club.confidence = club.confidence, min(club.confidence + change, 100)
    if club.confidence <= 0:
        _dismiss(league, club, "sacked")
    for about, level in c.CONFIDENCE_WARNINGS.items():
        if club.confidence < level <= before:
            league.record(WarningEvent, club.seat, about=about)
            heading = about.replace("_", " ").capitalize()
            league.tell(club.seat, sentence("{}: confidence is {}.", heading, club.confidence, topic=SETBACK))


def watch_debts(league: League) -> None:
    """Count a day for each club that is deep in debt, and warn it or declare it insolvent."""
    limit = -league.inflated(c.DEEP_DEBT)
    for club in league.clubs:
        if club.ledger.cash >= limit:
            club.days_in_debt = 0
            continue
        club.days_in_debt += 1
        if club.days_in_debt in c.DEBT_WARNING_DAYS:
            league.record(WarningEvent, club.seat, about="debt")
            days = club.days_in_debt, c.INSOLVENCY_DAYS
            league.tell(
                club.seat, sentence("{} days deep in debt. Insolvency comes at {}.", *days, topic=SETBACK)
            )
            league.alerted.add(club.seat)
        elif club.days_in_debt >= c.INSOLVENCY_DAYS:
            _dismiss(league, club, "insolvent")
            league.alerted.add(club.seat)


def close_season(league: League, club: Club) -> None:
    """Award honours and put the season on record."""
    results, career, seat = league.results, club.career, club.seat
    position, points = int(results.position[seat]), int(results.points[seat])
    if position == 1:
        club.confidence = min(club.confidence + c.TITLE_CONFIDENCE, 100)
    if not career.exit:
        career.titles += position == 1
        career.honours += (
            c.TITLE_HONOURS if position == 1 else c.TOP_FINISH_HONOURS * (position <= c.TOP_FINISH)
        )
        measure_wealth(league, club)

    worth, value, squad = net_worth(league, club), league.squad_value(seat), league.squad(seat)
    champion = CLUB_NAMES[int(results.position.argmin())]
    club.history.append(
        SeasonRecord(league.season, champion, position, club.target, points, club.cash, worth, value)
    )
    del club.history[: -c.SEASONS_REMEMBERED]
    league.tell(seat, f"You finished in position {position} with {points} points. Champions: {champion}.")
    league.events.append(
        SeasonEvent(
            season=league.season,
            seat=seat,
            club=CLUB_NAMES[seat],
            position=position,
            points=points,
            goals_for=int(results.scored[seat]),
            goals_against=int(results.conceded[seat]),
            cash=club.cash,
            net_worth=worth,
            squad_value=value,
            squad_size=len(squad),
            mean_ability=int(league.players.ability[squad].sum()) // len(squad) / c.POINT,
            wage_bill=league.wage_bill(seat),
            revenue=club.revenue,
            target=club.target,
            confidence=club.confidence,
            price_index=league.price_index / c.INDEX_BASE,
            out=career.exit is not None,
            out_day=career.exit.day if career.exit else None,
            revived=career.last_revived == league.season,
        )
    )


def measure_wealth(league: League, club: Club) -> None:
    """Add the club's wealth as it is now to the few that its score is averaged over."""
    wealth = club.career.wealth
    wealth.append(
        Wealth(league.deflated(net_worth(league, club)), league.deflated(league.squad_value(club.seat)))
    )
    del wealth[: -c.SEASONS_AVERAGED]


def _dismiss(league: League, club: Club, status: str) -> None:
    """Use a revival or settle the score. The club itself always goes on, since the league needs sixteen."""
    career = club.career
    bail_out = league.inflated(c.BAIL_OUT_FLOAT) - club.cash if status == "insolvent" else 0
    if not career.exit:
        revived = career.revivals_used < league.options.revivals
        league.record(DismissalEvent, club.seat, status=status, revived=revived, bail_out=bail_out)
        if revived:
            career.revivals_used += 1
            career.last_revived = league.season
            career.bail_outs += league.deflated(bail_out)
            league.tell(
                club.seat,
                sentence("You were {} and used a revival, which cuts your score.", status, topic=SETBACK),
            )
        else:
            _settle(league, club, status)
    if bail_out:
        club.ledger.post("owners", bail_out)
        club.days_in_debt = 0
    club.confidence = c.REVIVED_CONFIDENCE


def _settle(league: League, club: Club, status: str) -> None:
    # The day of leaving stands in for that season's end, unless the season has just been measured.
    if club.history and club.history[-1].season == league.season:
        club.career.wealth.pop()
    measure_wealth(league, club)
    club.career.exit = Exit(status, league.season, league.today)
    club.lineup, club.bid_rules = [], []
    league.tell(club.seat, f"The manager was {status}. A house manager takes over.")
