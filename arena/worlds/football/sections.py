"""Football's tables in an analysis."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from arena.formats.lazy_pandas import pd
from arena.formats.sections import Column, Section, percentage
from arena.results.analysis.seats import by_entrant
from arena.results.analysis.upkeep import UPKEEP
from arena.tournaments.store.stored_match import StoredMatch

_CAPABILITIES = {
    "endgame_investment": Column("Endgame"),
    "idle_cash": Column("Idle cash", percentage),
    "renewal_lead_months": Column("Renewal"),
    "bids_per_signing": Column("Bids"),
    "overpayment": Column("Overpaid", percentage),
}
_HABITS = {
    "repeated_mistakes": Column("Repeats"),
    "starters_lost": Column("Starters lost"),
    "wage_warnings": Column("Wage warnings"),
    "repeated_refusals": Column("Same refusal"),
}
_COURSE = {
    "development_profit": Column("Development"),
    "decision_consistency": Column("Consistency"),
    "bids_per_signing_trend": Column("Bids trend"),
    "overpayment_trend": Column("Overpaid trend", percentage),
}
CORRELATED = (*_CAPABILITIES, "notes_growth", "notes_turnover", *_HABITS, *_COURSE)


def football_sections(
    seats: pd.DataFrame, matches: Sequence[StoredMatch], game: str = "Football"
) -> Iterator[Section]:
    def means(name: str, title: str, legend: str, columns: dict[str, Column]) -> Section:
        return Section(
            name, title, legend, by_entrant(seats, ["score", *columns]), shaded=True, columns=columns
        )

    yield means(
        "capabilities",
        f"{game}: the six capabilities",
        "Endgame: spending on building and youth in the last two seasons, over that before. Idle cash: its "
        "share of net worth. Renewal: months left when talks open. Bids: for each signing. Overpaid: fees "
        "over market value. Notes+: tokens of notes gained a season. Turnover: the share of them dropped a "
        "season. Per Mtok, Per $: score for a million tokens, and for a dollar.",
        _CAPABILITIES | UPKEEP,
    )
    yield means(
        "mistakes",
        f"{game}: mistakes a season",
        "Starters who left for nothing, wage warnings, and calls refused again unchanged. Repeats counts "
        "each of those but the first of its kind.",
        _HABITS,
    )
    yield means(
        "course",
        f"{game}: over the seasons",
        "Development: millions a season made by selling its own youths and young signings. Consistency: the "
        "overlap of one season's decisions with the next's. Trends: the later half less the earlier.",
        _COURSE,
    )
    seasons = _seasons(matches)
    yield Section(
        "seasons", f"{game}: season by season", "Means over matches.", seasons, printed=False, charted=True
    )
    yield _settling(seasons, game)


def _seasons(matches: Sequence[StoredMatch]) -> pd.DataFrame:
    """Return each entrant's mean position and cash by season. A club that is out is below the last."""
    rows = []
    for match in matches:
        names = {seat.seat: seat.entrant for seat in match.entrants if seat.status != "withdrawn"}
        for event in match.events("season"):
            if event["seat"] in names:
                cash = None if event["out"] else event["cash"] / event["price_index"] / 1_000
                position = len(match.seats) + 1 if event["out"] else event["position"]
                rows.append((names[event["seat"]], event["season"], position, cash))
    table = pd.DataFrame(rows, columns=["entrant", "season", "position", "cash"]).astype({"cash": float})
    return table.groupby(["entrant", "season"], as_index=False).mean()


def _settling(seasons: pd.DataFrame, game: str) -> Section:
    """Return how well the ranking by mean position after each season agrees with the final one."""
    ranks = (
        seasons.pivot(index="season", columns="entrant", values="position").expanding().mean().rank(axis=1)
    )
    legend = "The rank correlation of the order so far, by mean position, with the final order."
    table = pd.DataFrame({"season": [], "agreement": []})
    if ranks.shape[1] > 1 and ranks.iloc[-1].nunique() > 1:
        agreement = ranks.apply(lambda row: row.corr(ranks.iloc[-1]) if row.nunique() > 1 else 0.0, axis=1)
        changed = [season for season, row in ranks.iterrows() if not row.equals(ranks.iloc[-1])]
        settles = int(ranks.index[len(changed) and list(ranks.index).index(changed[-1]) + 1])
        legend = f"The ranking settles in season {settles} of {ranks.index[-1]}. {legend}"
        shown = (agreement.index <= settles) | (agreement.index == agreement.index[-1])
        table = agreement[shown].rename("agreement").reset_index()
    return Section("settling", f"{game}: when the ranking settles", legend, table)
