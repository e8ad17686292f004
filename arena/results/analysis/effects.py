"""The effect of each factor of a sweep, pooled over its cells.

A level is set against the factor's first, in every two cells that differ in nothing else and played the same
deal. So neither a missing cell nor a lucky deal can pass for an effect. The differences are averaged within
each block of evidence, and the interval comes from how far the blocks disagree.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import nan
from typing import Any

import pandas as pd

from arena.formats.sections import Column, Section
from arena.results.adapters.registry import adapter_of
from arena.results.analysis.arithmetic import stratified
from arena.results.analysis.factors import Contrast
from arena.results.pooling import block_and_start
from arena.tournaments.store.stored_match import StoredMatch

_SEATS = ["game", "played", "block", "entrant", "score", "cost_usd"]
_LEVEL = ["family", "factor", "level", "against"]
_FIGURES = ["cells", "seeds", "difference", "low", "high", "cost_ratio"]
_COLUMNS = {"cost_ratio": Column("Cost", "{:.2f}x".format)}
_VERDICTS = {1: "better", -1: "worse", 0: "unclear"}
# Differences that agree to so many places are the same, whatever their rounding errors.
_PLACES = 9
_VERDICT_LEGEND = (
    "Cost is the level's as a multiple of the other's. A verdict allows for all the family's rows in the "
    "table, so it takes more than an interval that leaves out zero."
)


def read_results(matches: Iterable[StoredMatch]) -> pd.DataFrame:
    """Return a row for each entrant's seat, with the result that its game is rated by, and its cost."""
    rows, formats = [], set()
    for match in matches:
        result, block = adapter_of(match).deciding_score(None), block_and_start(match)[0]
        played = [match.game, match.variant, "" if result == "score" else result.replace("_", " ")]
        formats.add((match.game, match.format))
        for seat in (seat for seat in match.entrants if seat.own_score is not None):
            spend = match.spend(seat.seat)
            cost = nan if spend.unpriced_requests or spend.from_cache else spend.cost_usd
            score = seat.score if result == "score" else seat.details[result]
            where = ", ".join(filter(None, played))
            rows.append((match.game, where, block, seat.entrant, score, cost, match.format))
    seats = pd.DataFrame(rows, columns=[*_SEATS, "format"]).astype({"score": float, "cost_usd": float})
    # A score won alone against the house doesn't compare with one won against rivals.
    if len(formats) > len(dict(formats)):
        seats["played"] += ", " + seats["format"]
    return seats[_SEATS]


def effect_sections(seats: pd.DataFrame, contrasts: Mapping[str, Sequence[Contrast]]) -> list[Section]:
    """Return the effects in each game and variant, and before them those over all, if there are several.

    Args:
        seats: What `read_results` gives.
        contrasts: By family, the levels to compare.
    """
    cells = seats.groupby(_SEATS[:4])[_SEATS[4:]].mean(skipna=False)
    scores, costs = (cells[name].unstack("entrant") for name in _SEATS[4:])
    each_game: list[list[object]] = []
    overall: list[list[object]] = []
    for family, own in contrasts.items():
        members = scores.columns.intersection(sorted({name for each in own for name in each.cells}))
        gaps = {contrast: _gaps(scores, costs, contrast) for contrast in own}
        gaps = {contrast: rows for contrast, rows in gaps.items() if len(rows)}
        by_played = defaultdict(list)
        for contrast, rows in gaps.items():
            for played, part in rows.groupby("played"):
                by_played[str(played)].append((played, contrast, part))
        each_game += _rows(family, [each for played in sorted(by_played) for each in by_played[played]])
        if len(by_played) > 1:
            # Where all cells always scored alike, every gap is zero in any unit.
            unit = (scores[members].var(axis=1).groupby("played").mean() ** 0.5).round(_PLACES).replace(0, 1)
            scaled = {
                each: rows.assign(gap=rows["gap"] / rows["played"].map(unit)) for each, rows in gaps.items()
            }
            overall += _rows(family, [("", contrast, rows) for contrast, rows in scaled.items()])
    # With one family, or one way of playing, a column of its name would only take room.
    hidden = ("cells",) if len(contrasts) > 1 else ("cells", "family")
    places = {str(row[0]) for row in each_game}
    sections = [
        Section(
            "overall_effects",
            "The effect of each factor, over all games and variants",
            "As in each game, but in standard deviations of the cells' scores on one deal. Each game counts "
            f"the same, and so do its variants on a seed. {_VERDICT_LEGEND}",
            _table(overall).drop(columns="played"),
            columns=_COLUMNS,
            hidden=hidden,
        ),
        Section(
            "effects",
            f"The effect of each factor, {min(places) if len(places) == 1 else 'in each game and variant'}",
            "A level's score less that of the factor's first, between cells that differ in nothing else, on "
            f"the same deals, with a 95% t interval over seeds. {_VERDICT_LEGEND}",
            _table(each_game),
            columns=_COLUMNS,
            hidden=(*hidden, "played") if len(places) == 1 else hidden,
        ),
    ]
    return [section for section in sections if len(section.table)]


def _gaps(scores: pd.DataFrame, costs: pd.DataFrame, contrast: Contrast) -> pd.DataFrame:
    """Return a row for each pair of cells in each game, variant and block that both finished."""
    ones, others = ([pair[side] for pair in contrast.pairs] for side in (0, 1))

    def side(frame: pd.DataFrame, names: list[str]) -> Any:
        return frame.reindex(columns=names).to_numpy(float).ravel()

    rows = pd.DataFrame(
        {
            "one": ones * len(scores),
            "other": others * len(scores),
            "gap": side(scores, ones) - side(scores, others),
            "cost": side(costs, ones),
            "other_cost": side(costs, others),
        },
        scores.index.repeat(len(ones)),
    )
    return rows.dropna(subset="gap").reset_index()


def _rows(family: str, parts: Sequence[tuple[object, Contrast, pd.DataFrame]]) -> Iterator[list[object]]:
    for played, contrast, gaps in parts:
        by_variant = gaps.groupby(["game", "block", "played"])["gap"].mean()
        blocks = by_variant.groupby(["game", "block"]).mean().round(_PLACES)
        games = [list(own) for _, own in blocks.groupby("game")]
        effect, allowing_for_all = stratified(games), stratified(games, among=len(parts))
        cost, other_cost = gaps[["cost", "other_cost"]].sum(skipna=False)
        yield [
            *(played, family, contrast.factor, contrast.level, contrast.against),
            *(len({*gaps["one"], *gaps["other"]}), effect.pairs, effect.difference, effect.low, effect.high),
            cost / other_cost if other_cost > 0 else nan,
            _VERDICTS[allowing_for_all.sign],
        ]


def _table(rows: list[list[object]]) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=["played", *_LEVEL, *_FIGURES, "verdict"])
    return table.astype(dict.fromkeys(_FIGURES[2:], float))
