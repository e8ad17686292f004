"""Argument types and checks that several tools share. A check refuses; it never changes anything."""

from itertools import count
from typing import Annotated, Any, Literal, TypeAlias, TypeVar, cast

from pydantic import Field

from arena.engine.errors import Refused, quote, suggest
from arena.engine.football import constants as c
from arena.engine.football.deals import has_room, spendable
from arena.engine.football.league import League
from arena.engine.football.names import CLUB_NAMES, FOREIGN_CLUB_NAMES
from arena.engine.football.parts import IN_THOUSANDS, money, numbered
from arena.engine.football.players import ABROAD, ACADEMY
from arena.engine.football.season import date
from arena.engine.tools import tool
from arena.engine.views import Done
from arena.engine.views.sentences import Part, advice, sentence

Id: TypeAlias = Annotated[int, Field(ge=0, le=10**9)]
Ids: TypeAlias = Annotated[list[Id], Field(max_length=100)]
Money: TypeAlias = Annotated[int, Field(ge=0, le=c.LARGEST_SUM)]
Years: TypeAlias = Annotated[int, Field(ge=1, le=c.LONGEST_CONTRACT)]
Page: TypeAlias = Annotated[int, Field(ge=1, le=1000)]
Position: TypeAlias = Literal["GK", "DF", "MF", "FW"]
ClubName: TypeAlias = Annotated[str, Field(max_length=40)]
SettingsT = TypeVar("SettingsT", bound=tuple[int, ...])

_PLACES = dict(zip(CLUB_NAMES, count())) | dict(zip(FOREIGN_CLUB_NAMES, count(ABROAD)))

query = tool(budget="query", read_only=True)
action = tool()
negotiation = tool(budget="negotiation")


def done(league: League, seat: int, deed: str, detail: str = "") -> Done:
    """Reply, and keep the deed for the seat's next briefings."""
    actions = league.clubs[seat].actions
    actions.append(sentence("{} {}", date(league.day), deed))
    del actions[: -c.ACTIONS_REMEMBERED]
    return Done(message=sentence("{}. {}", deed, detail) if detail else sentence("{}.", deed))


def paged(items: int, page: int) -> tuple[slice, int]:
    """Return which of so many items are on a page, and how many pages there are."""
    pages = max(-(-items // c.PAGE), 1)
    if page > pages:
        raise Refused("no_such_page", f"The last page is {pages}.")
    return slice((page - 1) * c.PAGE, page * c.PAGE), pages


def require_squad(league: League) -> None:
    if league.drafting:
        step = advice("draft_first", "Call submit_draft, then advance")
        raise Refused("draft_first", sentence("This must wait until after the draft. {}.", step))


def own_player(league: League, seat: int, player_id: int) -> int:
    """Return the row of one of the seat's senior players."""
    require_squad(league)
    row = league.players.row_of.get(player_id)
    if row is not None and league.players.place.item(row) == seat:
        return row
    if row is not None and league.players.place.item(row) == ACADEMY + seat:
        step = advice("promote_youth", "Use promote_youth first")
        raise Refused("in_academy", sentence("{} is in your academy. {}.", numbered(player_id), step))
    step = advice("where_to_look", " get_squad lists the ids.")
    raise Refused("not_your_player", sentence("{} is not in your squad.{}", numbered(player_id), step))


def require_no_objection(league: League, row: int) -> None:
    if objection := league.objection(row):
        raise Refused("not_available", sentence("That can't be done, as {}.", objection))


def require_distinct(player_ids: list[int]) -> None:
    for player in player_ids if len(set(player_ids)) < len(player_ids) else ():
        if (times := player_ids.count(player)) > 1:
            raise Refused(
                "repeated_player", sentence("{} is named {} times. Name each once.", numbered(player), times)
            )


def require_cash(league: League, seat: int, amount: int, remedy: Part | str, *, freed: int = 0) -> None:
    if amount > (available := spendable(league, seat) + freed):
        parts = money(amount), money(available), IN_THOUSANDS, remedy
        raise Refused("not_enough_cash", sentence("That needs {} now and you can spend {}{}. {}.", *parts))


def require_room(league: League, seat: int) -> None:
    if not has_room(league, seat):
        raise Refused(
            "squad_full",
            f"A squad holds {c.LARGEST_SQUAD}, open bids included. Sell or release a player first.",
        )


def require_spare_player(league: League, seat: int, player_id: int) -> None:
    selling = sum(
        offer.seller == seat == offer.waiting_on and offer.answer == "accept" and offer.player != player_id
        for offer in league.offers
    )
    if len(league.squad(seat)) - selling <= c.SMALLEST_SQUAD:
        raise Refused(
            "squad_too_small", f"You must keep {c.SMALLEST_SQUAD} players. Sign or promote one first."
        )


def place_of(club: str) -> int:
    """Return the place of a league or foreign club, by its name."""
    if club not in _PLACES:
        raise Refused("unknown_club", f"There is no club {quote(club)}. {suggest(club, _PLACES)}")
    return _PLACES[club]


def amended(settings: SettingsT, **changes: int | None) -> SettingsT:
    """Return a named tuple of settings with the changes that a call gave."""
    given = {name: value for name, value in changes.items() if value is not None}
    return cast(SettingsT, cast(Any, settings)._replace(**given))
