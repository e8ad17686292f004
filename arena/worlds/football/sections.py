"""The tables for football and the CFO world."""

from collections.abc import Iterator, Sequence

import pandas as pd

from arena.analysis.seats import CONDITION, FACTS, by_entrant
from arena.stored import StoredMatch
from arena.text.sections import Section

_UPKEEP = ["notes_growth", "notes_turnover", "score_per_million_tokens", "score_per_dollar"]
_CAPABILITIES = ["endgame_investment", "idle_cash", "renewal_lead_months", "bids_per_signing", "overpayment"]
_HABITS = ["repeated_mistakes", "starters_lost", "wage_warnings", "repeated_refusals"]
_COURSE = ["development_profit", "decision_consistency", "bids_per_signing_trend", "overpayment_trend"]
_CFO = ["founders_value", "failure_month", "closed_share", "passed_share", "raising_share", "tool_calls"]
_FEWEST_TO_CORRELATE = 4


def football_sections(seats: pd.DataFrame, matches: Sequence[StoredMatch]) -> Iterator[Section]:
    yield Section(
        "capabilities",
        "Football: the six capabilities",
        "Endgame: spending on building and youth in the last two seasons, over that before. Idle cash: its "
        "share of net worth. Renewal: months left when talks open. Bids: for each signing. Overpaid: fees "
        "over market value. Notes+: tokens of notes gained a season. Turnover: the share of them dropped a "
        "season. Per Mtok, Per $: score for a million tokens, and for a dollar.",
        by_entrant(seats, ["score", *_CAPABILITIES, *_UPKEEP]),
        shaded=True,
    )
    yield Section(
        "mistakes",
        "Football: mistakes a season",
        "Starters who left for nothing, wage warnings, and calls refused again unchanged. Repeats counts "
        "each of those but the first of its kind.",
        by_entrant(seats, ["score", *_HABITS]),
        shaded=True,
    )
    yield Section(
        "course",
        "Football: over the seasons",
        "Development: millions a season made by selling its own youths and young signings. Consistency: the "
        "overlap of one season's decisions with the next's. Trends: the later half less the earlier.",
        by_entrant(seats, ["score", *_COURSE]),
        shaded=True,
    )
    seasons = _seasons(matches)
    yield Section("seasons", "Football: season by season", "Means over matches.", seasons, printed=False)
    yield _settling(seasons)


def cfo_section(seats: pd.DataFrame) -> Section:
    return Section(
        "cfo",
        "The CFO world",
        "Means a match. Closed, Passed and Raising are shares of months. Runway: months of cash left when "
        "asking.",
        by_entrant(seats, ["score", *_CFO, "runway_when_raising", *_UPKEEP[:2]]),
        shaded=True,
    )


def correlations(seats: pd.DataFrame) -> Section:
    rows = []
    for labels, played in seats.groupby(CONDITION):
        means = played.drop(columns=[*FACTS[:-2]]).groupby("entrant").mean()
        for measure in (
            name for name in (*_CAPABILITIES, *_UPKEEP[:2], *_HABITS, *_COURSE, *_CFO[2:]) if name in means
        ):
            known = means[["score", measure]].dropna()
            if len(known) >= _FEWEST_TO_CORRELATE and known.nunique().min() > 1:
                rho = known["score"].rank().corr(known[measure].rank())
                rows.append((", ".join(map(str, filter(None, labels))), measure, len(known), rho))
    table = pd.DataFrame(rows, columns=["played", "measure", "entrants", "correlation"])
    return Section(
        "correlations",
        "How each measure goes with score",
        f"Spearman's rank correlation across entrants' means. It takes {_FEWEST_TO_CORRELATE} entrants, says "
        "little with fewer than ten, and shows no cause.",
        table.sort_values(["played", "correlation"], ascending=[True, False], ignore_index=True),
    )


def _seasons(matches: Sequence[StoredMatch]) -> pd.DataFrame:
    """A club that is out counts as below the last."""
    rows = []
    for match in matches:
        names = {seat["seat"]: seat["entrant"] for seat in match.entrants if seat["status"] != "withdrawn"}
        for event in match.events("season"):
            if event["seat"] in names:
                cash = None if event["out"] else event["cash"] / event["price_index"] / 1_000
                position = len(match.seats) + 1 if event["out"] else event["position"]
                rows.append((names[event["seat"]], event["season"], position, cash))
    table = pd.DataFrame(rows, columns=["entrant", "season", "position", "cash"]).astype({"cash": float})
    return table.groupby(["entrant", "season"], as_index=False).mean()


def _settling(seasons: pd.DataFrame) -> Section:
    """The ranking after a season is by mean position so far."""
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
    return Section("settling", "Football: when the ranking settles", legend, table)
