"""What the page shows that sets two entrants side by side."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from arena.results.decisions import Decision
from arena.results.pairs import Pair, Side, pair_up, sides_of
from arena.results.turns import TurnText, read_turn
from arena.tournaments.store.reader import Run
from arena.viewer.addresses import match_address, shown_name, stop_address
from arena.viewer.asking import BadRequest, one_of, whole_number

_PAIRS_A_PAGE = 20


class Column(NamedTuple):
    """One side of a pair at one of its stops."""

    side: Side
    match: str
    address: str
    turn: TurnText | None
    # Each with whether the other side made it too. None if the seat was not asked.
    decisions: list[tuple[Decision, bool]] | None


class Listed(NamedTuple):
    # What stands for the pair in an address.
    key: str
    pair: Pair
    # At the row in which they part, if they do.
    columns: list[Column]


def compare(runs: Sequence[Run], labels: Sequence[str], asked: Mapping[str, str]) -> dict[str, Any]:
    """Return the values of the page: the deals that two entrants share, or one stop of one of those."""
    entrants = {
        f"{name} ({labels[number]})" if len(runs) > 1 else name: (run, number, name)
        for number, run in enumerate(runs)
        for name in run.entrants()
    }
    names = [one_of(asked, side, entrants, "entrant") for side in "ab"]
    values: dict[str, Any] = {"entrants": {name: name for name in entrants}, "names": names, "listed": None}
    if not all(names) or names[0] == names[1]:
        return values | {"chosen": None}
    pairs = {_key(pair): pair for pair in pair_up(*(sides_of(*entrants[name]) for name in names))}
    if key := one_of(asked, "deal", pairs, "shared deal"):
        return values | _one_stop(key, pairs[key], asked)
    first = ((page := whole_number(asked, "page", 1)) - 1) * _PAIRS_A_PAGE
    shown = list(pairs.items())[first : first + _PAIRS_A_PAGE]
    return values | {
        "chosen": None,
        "listed": [Listed(key, pair, _columns(pair, pair.parting)) for key, pair in shown],
        "total": len(pairs),
        "page": page,
        "has_more": first + _PAIRS_A_PAGE < len(pairs),
    }


def _key(pair: Pair) -> str:
    return f"{pair.left.match.name}.{pair.left.seat.seat}"


def _one_stop(key: str, pair: Pair, asked: Mapping[str, str]) -> dict[str, Any]:
    rows = range(len(pair.rows))
    usual = next(filter(pair.is_played, rows), None) if pair.parting is None else pair.parting
    at = whole_number(asked, "row", 0) - 1 if asked.get("row") else usual
    if at is not None and at not in rows:
        raise BadRequest(f"These two have rows 1 to {len(rows)}, and no row {at + 1}.")
    links = {}
    if at is not None:
        links = {
            "← Previous": next(filter(pair.is_played, reversed(rows[:at])), None),
            "Next →": next(filter(pair.is_played, rows[at + 1 :]), None),
            "First difference": None if at == pair.parting else pair.parting,
            "Next difference": next(pair.differences(at + 1), None),
        }
    return {
        "chosen": Listed(key, pair, _columns(pair, at, with_text=True)),
        "at": at,
        "links": links,
        "saw_the_same": None if at is None else pair.saw_the_same(at),
    }


def _columns(pair: Pair, at: int | None, *, with_text: bool = False) -> list[Column]:
    sides, stops = (pair.left, pair.right), (None, None) if at is None else pair.rows[at]
    decided = [side.decisions(stop) for side, stop in zip(sides, stops, strict=True)]
    columns = []
    for side, stop, own, other in zip(sides, stops, decided, reversed(decided), strict=True):
        run, match, seat = side.run, side.match, side.seat.seat
        turn, stored = None, side.turn(stop)
        if stop and own is not None:
            turn = (
                read_turn(match, stop, seat)
                if with_text
                else TurnText(stop, seat, stored.label if stored else "", [])
            )
        columns.append(
            Column(
                side,
                shown_name(run, match.name),
                stop_address(run, match, turn.stop, seat) if turn else match_address(run, match.name),
                turn,
                None if own is None else [(each, each in (other or ())) for each in own],
            )
        )
    return columns
