"""One club's account: its score by season, and what each player, contract and building cost and gave."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from arena.engine.football import constants as c
from arena.engine.football.contracts import severance
from arena.engine.football.league import League
from arena.engine.football.names import PLAYER_NAMES
from arena.formats.lazy_pandas import pd
from arena.formats.sections import Column, Section, whole
from arena.tournaments.store.stored_match import StoredEvent, StoredMatch

_THOUSANDS_IN_A_MILLION = 1_000
_SUMS = ("fee", "wages", "sold_for", "severance", "value", "net", "wage", "cost", "upkeep", "gate_change")
_COLUMNS = {
    **{name: Column(name.replace("_", " ").capitalize(), "{:z.1f}".format) for name in _SUMS},
    **{name: Column(name.capitalize(), whole) for name in ("position", "starts", "goals", "years", "level")},
}
_WHO = ("stop", "season", "player")
_TABLES = {
    "signings": [*_WHO, "fee", "wages", "starts", "goals", "left", "sold_for", "value", "net"],
    "sales": [*_WHO, "to", "fee", "severance", "value", "net"],
    "contracts": [*_WHO, "wage", "years", "wages", "starts", "goals"],
    "buildings": ["stop", "season", "facility", "level", "cost", "upkeep", "gate_change"],
}
_Row = tuple[Any, ...]
_MONEY = "Money is in millions, at the prices of its day."


@dataclass
class _Stretch:
    """A player's time at the club between two stops."""

    # The day on which it begins, and the stop that ends it.
    day: int
    stop: int
    wages: float
    starts: int
    goals: int
    value: int
    # What releasing him would have cost at the stop that ends it.
    severance: int


class ClubAccount:
    """Gathers a club's account by watching a replay, since the record holds no wages or starts."""

    def __init__(self, seat: int) -> None:
        # By id: with the id, as messages give it, and without.
        self.names: dict[int, str] = {}
        self.plain_names: dict[int, str] = {}
        self._seat = seat
        self._stretches: dict[int, list[_Stretch]] = defaultdict(list)
        self._tallies: dict[int, tuple[int, int]] = {}
        self._upkeep: list[tuple[int, int]] = []
        self._stop = 0
        self._day, self._season, self._last_day = -1, 1, 0

    def watch(self, world: League) -> None:
        players, self._stop = world.players, self._stop + 1
        for player, row in players.row_of.items():
            if player not in self.names:
                self.names[player] = players.label(row)
                self.plain_names[player] = PLAYER_NAMES[players.name.item(row)]
        if world.drafting:
            return
        # Wages and upkeep are paid on the first of each month.
        paydays = world.today // c.MONTH - self._day // c.MONTH
        before = self._tallies if world.season == self._season else {}
        for row in world.squad(self._seat).tolist():
            player = int(players.id[row])
            starts, goals = before.get(player, (0, 0))
            played = int(players.starts[row]) - starts, int(players.goals[row]) - goals
            wages = int(players.wage[row]) * paydays / c.MONTHS
            self._stretches[player].append(
                _Stretch(
                    self._day, self._stop, wages, *played, int(players.value[row]), severance(world, row)
                )
            )
        self._upkeep.append((self._day, world.inflated(c.UPKEEP_PER_LEVEL) * paydays // c.MONTHS))
        columns = (column.tolist() for column in (players.starts, players.goals))
        self._tallies = dict(zip(players.id.tolist(), zip(*columns, strict=True), strict=True))
        self._day, self._season = world.today, world.season
        exit = world.clubs[self._seat].career.exit
        self._last_day = exit.day if exit else world.today

    def sections(self, match: StoredMatch, scores: Mapping[int, Mapping[str, float]]) -> Iterator[Section]:
        def own(kind: str, seat: str = "seat") -> list[StoredEvent]:
            events = match.events(kind)
            return [
                each for each in events if each[seat] == self._seat and each.get("day", 0) <= self._last_day
            ]

        places = {event["season"]: event["position"] for event in own("season")}
        seasons = [
            {"season": season, "position": places[season], **terms} for season, terms in scores.items()
        ]
        yield _section("seasons", "The score by season", "The terms add up to the score so far.", seasons)
        sales = own("transfer", "seller")
        yield _section(
            "signings",
            "Signings",
            f"{_MONEY} Value is that of one who was still at the club at the end. Net is what came back, "
            "in a fee or in value, less the fee, the wages and any severance.",
            list(self._signings(own("transfer", "buyer"), [*sales, *own("departure")])),
        )
        released = [each for each in own("departure") if each["how"] == "released"]
        yield _section(
            "sales",
            "Sales and releases",
            f"{_MONEY} Value is the market's on the day. Net is the fee, less that and the severance.",
            list(map(self._sale, sorted([*sales, *released], key=lambda each: each["stop"]))),
        )
        contracts = [each for each in own("contract") if each["accepted"]]
        yield _section(
            "contracts",
            "Contracts renewed",
            f"{_MONEY} Wages, starts and goals are those under it, until he left or signed another.",
            list(self._contracts(contracts)),
        )
        yield _section(
            "buildings",
            "Buildings",
            f"{_MONEY} Upkeep runs to the end of the match. A stadium's gate change is the takings of "
            "the season after it opened less those of the season before. Others pay through players.",
            list(self._buildings(own("investment"), own("ledger"))),
        )

    def _signings(self, bought: list[StoredEvent], gone: list[StoredEvent]) -> Iterator[_Row]:
        for deal in bought:
            later = (
                each for each in gone if each["player"] == deal["player"] and each["stop"] > deal["stop"]
            )
            end = min(later, key=lambda each: each["stop"], default=None)
            wages, starts, goals = self._between(
                deal["player"], deal["day"], end["day"] if end else self._last_day
            )
            kept = self._stretches[deal["player"]]
            left, sold_for = (end.get("how", "sold"), end.get("fee", 0)) if end else ("stayed", 0)
            value = kept[-1].value if kept and not end else 0
            wages += self._severance(end) if end else 0
            net = sold_for + value - deal["fee"] - wages
            yield *self._who(deal), deal["fee"], wages, starts, goals, left, sold_for, value, net

    def _sale(self, deal: StoredEvent) -> _Row:
        fee, paid_off = deal.get("fee", 0), self._severance(deal)
        to = deal.get("destination", "released")
        return *self._who(deal), to, fee, paid_off, deal["value"], fee - paid_off - deal["value"]

    def _contracts(self, signed: list[StoredEvent]) -> Iterator[_Row]:
        for at, deal in enumerate(signed):
            ends = [each["day"] for each in signed[at + 1 :] if each["player"] == deal["player"]]
            until = min(*ends, (deal["season"] + deal["years"]) * c.YEAR - 1, self._last_day)
            yield (
                *self._who(deal),
                deal["wage"],
                deal["years"],
                *self._between(deal["player"], deal["day"], until),
            )

    def _buildings(self, built: list[StoredEvent], ledgers: list[StoredEvent]) -> Iterator[_Row]:
        gates = {each["season"]: each["gate"] for each in ledgers}
        for work in built:
            opened = work["ready_day"] // c.YEAR + 1
            has_change = work["facility"] == "stadium" and {opened - 1, opened + 1} <= gates.keys()
            days = pairwise([*(day for day, _ in self._upkeep), self._day])
            upkeep = sum(
                paid * _share_of_paydays(start, end, work["ready_day"])
                for (start, end), (_, paid) in zip(days, self._upkeep, strict=True)
            )
            change = gates[opened + 1] - gates[opened - 1] if has_change else None
            yield work["stop"], work["season"], work["facility"], work["level"], work["cost"], upkeep, change

    def _who(self, deal: StoredEvent) -> _Row:
        return deal["stop"], deal["season"], self.names[deal["player"]]

    def _between(self, player: int, first_day: int, last_day: int) -> tuple[float, int, int]:
        """Return a player's wages, starts and goals between two days."""
        own = [each for each in self._stretches[player] if first_day <= each.day < last_day]
        return (
            sum(each.wages for each in own),
            sum(each.starts for each in own),
            sum(each.goals for each in own),
        )

    def _severance(self, departure: StoredEvent) -> int:
        if departure.get("how") != "released":
            return 0
        until_then = [each for each in self._stretches[departure["player"]] if each.stop <= departure["stop"]]
        return until_then[-1].severance if until_then else 0


def _share_of_paydays(start: int, end: int, ready: int) -> float:
    """Return the share of a stretch's paydays that come after the one that finished a building."""
    paydays = range(start // c.MONTH + 1, end // c.MONTH + 1)
    return sum((month - 1) * c.MONTH >= ready for month in paydays) / max(len(paydays), 1)


def _section(name: str, title: str, legend: str, rows: list[Any]) -> Section:
    table = pd.DataFrame(rows, columns=_TABLES.get(name))
    sums = [column for column in table if column in _SUMS]
    table[sums] = table[sums].astype(float) / _THOUSANDS_IN_A_MILLION
    return Section(name, title, legend, table, columns=_COLUMNS)
