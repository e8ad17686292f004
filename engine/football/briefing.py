"""What opens a stop: enough for a small model to know what to do now, and little else."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from arena.engine.football import constants as c
from arena.engine.football.arithmetic import share
from arena.engine.football.club import Club, Offer
from arena.engine.football.deals import fair_fees, spendable
from arena.engine.football.league import League
from arena.engine.football.names import CLUB_NAMES, PLAYER_NAMES
from arena.engine.football.parts import SETBACK, by_names, money
from arena.engine.football.players import Players, is_league_club, place_name
from arena.engine.football.season import date, rounds_before_next_stop
from arena.engine.streams import Ints
from arena.engine.views import Table, View
from arena.engine.views.sentences import Part, advice, sentence, topic_of, without_full_stop
from arena.engine.world import Gist

# How a warning lists the players in some rows.
Naming = Callable[[Players, list[int]], Part]

_MESSAGES_SHOWN = 8
# The topics of the warnings that are part of any season, and so are tasks and no troubles.
EXPIRING, TIRED, INJURED = "Leaving after this season unless renewed", "Tired", "Injured"
STARTS_ORDERED = "Starts ordered"
_ROUTINE_WARNINGS = (EXPIRING, TIRED, INJURED, STARTS_ORDERED)
TO_DO = {
    "draft": "Call get_draft_pool, then submit_draft with about 20 ids, then advance.",
    "preseason": "Window open. Answer any sponsors, fill gaps in the squad, renew contracts, then advance.",
    "window": "Window open. Bid for players, list any you don't need, check the lineup, then advance.",
    "deadline": "Last day of the window. Make final bids, set lineup and tactics, then advance.",
    "review": "Check the squad, rest tired players with set_lineup, renew contracts, then advance.",
    "youth_intake": "See the new youths with get_youth_academy, promote any who are ready, then advance.",
    "season_end": "Last chance to renew expiring contracts. Consider investing, then advance.",
    "follow_up": "Answer the offers with respond_to_offer, then advance. Unanswered offers lapse.",
    "alert": "Read the inbox and warnings, act if needed, then advance.",
}


class OfferRow(NamedTuple):
    """An offer to answer. `deal` is sell for a bid received, and buy for a counter to the seat's own."""

    offer_id: int
    deal: str
    player_id: int
    name: str
    club: str
    fee: int
    value: int
    max_counter: int | None


class SponsorRow(NamedTuple):
    offer_id: int
    yearly: int
    per_win: int
    seasons: int


class Briefing(View):
    club: str
    stop: str
    date: str
    season: int
    seasons_left: int
    played: int
    position: int | None
    points: int
    target: int | None
    confidence: int
    cash: int
    spendable: int
    wage_bill: int
    revenue: int
    squad_size: int
    window_open: bool
    next_opponents: tuple[str, ...]
    warnings: tuple[str, ...]
    inbox: tuple[str, ...]
    offers: Table[OfferRow]
    sponsors: Table[SponsorRow]
    recent_actions: tuple[str, ...]
    to_do: str


_NO_OFFERS, _NO_SPONSORS = Table.of(OfferRow, ()), Table.of(SponsorRow, ())


def brief(league: League, seat: int, naming: Naming = by_names) -> Briefing:
    """Return a seat's briefing. `naming` says how a warning lists players."""
    return Briefing(
        **standing_of(league, seat),
        next_opponents=opponents(league, seat, rounds_before_next_stop(league.day)),
        warnings=warnings_for(league, seat, naming),
        inbox=_unread(league.clubs[seat]),
        to_do=TO_DO[league.stop_kind],
    )


def standing_of(league: League, seat: int) -> dict[str, Any]:
    """Return the fields of a briefing that are the same in every edition."""
    club, results, squad = league.clubs[seat], league.results, league.squad(seat)
    offers = [_offer_row(league, offer) for offer in league.offers if offer.waiting_on == seat]
    sponsors = [(*terms[:3], terms.until - league.season + 1) for terms in club.sponsor_offers]
    return {
        "club": CLUB_NAMES[seat],
        "stop": league.stop_kind,
        "date": date(league.day),
        "season": league.season,
        "seasons_left": league.options.seasons - league.season,
        "played": results.played,
        "position": results.position.item(seat) if results.played else None,
        "points": results.points.item(seat),
        "target": club.target if league.day > c.SUMMER_DEADLINE else None,
        "confidence": club.confidence,
        "cash": club.cash,
        "spendable": spendable(league, seat),
        "wage_bill": sum(league.players.wage[squad].tolist()),
        "revenue": club.revenue,
        "squad_size": len(squad),
        "window_open": league.window_open,
        "offers": Table.of(OfferRow, offers) if offers else _NO_OFFERS,
        "sponsors": Table.of(SponsorRow, sponsors) if sponsors else _NO_SPONSORS,
        "recent_actions": tuple(club.actions),
    }


def warnings_for(
    league: League, seat: int, naming: Naming = by_names, *, of_tired: bool = True
) -> tuple[str, ...]:
    """Return the board's warnings to a seat, and those about its squad."""
    squad = league.squad(seat)
    wage_bill = sum(league.players.wage[squad].tolist())
    return (
        *_board_warnings(league, league.clubs[seat], wage_bill),
        *_squad_warnings(league, squad, naming, of_tired),
    )


def gist(briefing: Briefing) -> Gist:
    """Return a briefing in few words, for a memory."""
    place = f"position {briefing.position} with {briefing.points} points, " if briefing.position else ""
    standing = (
        f"{briefing.date}, {briefing.stop.replace('_', ' ')}: {place}board confidence {briefing.confidence}, "
        f"cash {briefing.cash}, wages {briefing.wage_bill}, revenue {briefing.revenue}"
    )
    routine = tuple(warning for warning in briefing.warnings if topic_of(warning) in _ROUTINE_WARNINGS)
    troubles = tuple(warning for warning in briefing.warnings if warning not in routine)
    # Without the players, who say nothing of what the matter is.
    tasks = (briefing.to_do, *map(topic_of, routine))
    setbacks = tuple(message for message in briefing.inbox if topic_of(message) == SETBACK)
    news = tuple(message for message in briefing.inbox if message not in setbacks)
    return Gist(standing, news, (*troubles, *setbacks), tasks)


def _offer_row(league: League, offer: Offer) -> OfferRow:
    players = league.players
    row = players.row_of[offer.player]
    deal, other = ("buy", offer.seller) if offer.countered else ("sell", offer.buyer)
    if offer.countered:
        highest = offer.fee - 1 if offer.rebids < league.constants.rebids else None
    else:
        highest = fair_fees(league, offer.buyer, offer.seller, row)[1] if is_league_club(other) else None
    name, value = PLAYER_NAMES[players.name[row]], int(players.value[row])
    return OfferRow(offer.id, deal, offer.player, name, place_name(other), offer.fee, value, highest)


def opponents(league: League, seat: int, rounds: Iterable[int]) -> tuple[str, ...]:
    """Describe those whom a seat meets in these rounds."""
    results, coming = league.results, []
    for index in rounds:
        opponent = results.opponent.item(index, seat)
        style = f", {results.tactics[-1][opponent].style}" if results.played else ""
        coming.append(f"{CLUB_NAMES[opponent]} ({'home' if results.at_home[index, seat] else 'away'}{style})")
    return tuple(coming)


def _board_warnings(league: League, club: Club, wage_bill: int) -> list[str]:
    warnings = []
    if club.confidence < max(c.CONFIDENCE_WARNINGS.values()):
        warnings.append("The board is losing patience: you are sacked at confidence 0")
    if club.days_in_debt:
        days, limit = c.INSOLVENCY_DAYS - club.days_in_debt, league.inflated(c.DEEP_DEBT)
        warnings.append(sentence("Insolvency in {} days unless cash rises to {}", days, money(-limit)))
    elif club.cash < 0:
        warnings.append("Cash is overdrawn")
    if wage_bill > share(club.revenue, c.WAGE_CEILING):
        warnings.append(f"Wages are above {c.WAGE_CEILING}% of revenue")
    return warnings


def _squad_warnings(league: League, squad: Ints, naming: Naming, of_tired: bool) -> list[str]:
    if league.drafting:
        return []
    players = league.players
    concerns = []
    if league.season < league.options.seasons:
        concerns.append((EXPIRING, renewable(league, squad)))
    if rounds_before_next_stop(league.day):
        if of_tired:
            concerns.append((TIRED, squad[players.fatigue[squad] >= c.TIRED]))
        concerns.append((INJURED, squad[players.fit_on[squad] > league.today]))
    warnings: list[str] = [
        sentence("{}: {}", topic, naming(players, rows.tolist()), topic=topic)
        for topic, rows in concerns
        if len(rows)
    ]
    if len(squad) < c.SMALLEST_SQUAD:
        warnings.append(f"The squad has fewer than {c.SMALLEST_SQUAD} players")
    return warnings


def renewable(league: League, squad: Ints) -> Ints:
    """Return the rows of those whose contracts end with this season, and who would not retire."""
    players = league.players
    expiring = (players.until[squad] == league.season) & (players.age[squad] < c.RETIREMENT_AGE - 1)
    return squad.compress(expiring)


def _unread(club: Club) -> tuple[str, ...]:
    shown = min(club.unread, _MESSAGES_SHOWN)
    messages = [without_full_stop(text) for _, text in club.inbox[len(club.inbox) - shown :]]
    if club.unread > shown:
        messages.append(sentence("{} more {}", club.unread - shown, advice("get_inbox", "in get_inbox")))
    return tuple(messages)
