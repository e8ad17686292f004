"""Other views of the comparisons behind a table: each pair's record, and ratings as the seasons pass."""

import numpy as np
import pandas as pd

from arena.ratings import fit
from arena.ratings.folds import Floats, Mask, Outcomes, weigh_games_equally

HEAD_TO_HEAD_COLUMNS = ["entrant", "opponent", "win_rate", "games"]
BY_SEASON_COLUMNS = ["season", "entrant", "elo"]


def head_to_head(comparisons: pd.DataFrame, order: list[str]) -> pd.DataFrame:
    """A row each way for every two entrants that met, in the order given."""
    outcomes = Outcomes.of(comparisons)
    places = [outcomes.entrants.index(name) for name in order]
    wins = weigh_games_equally(outcomes.wins_by_game())[np.ix_(places, places)]
    games = wins + wins.T
    met = np.nonzero(games)
    names = np.array(order, dtype=object)
    columns = [names[met[0]], names[met[1]], wins[met] / games[met], games[met]]
    return pd.DataFrame(dict(zip(HEAD_TO_HEAD_COLUMNS, columns, strict=True)))


def by_season(comparisons: pd.DataFrame, prior: float, reference: str | None) -> pd.DataFrame:
    """What the table would be if each season were the last. Results with no season count throughout."""
    outcomes = Outcomes.of(comparisons)
    seasons = comparisons["season"].to_numpy(int)
    is_reference = np.array([name == reference for name in outcomes.entrants])
    so_far = outcomes.wins_by_game(seasons == 0)
    rows: list[tuple[int, str, float]] = []
    for season in np.unique(seasons[seasons > 0]).tolist():
        so_far += outcomes.wins_by_game(seasons == season)
        elo = _elo(weigh_games_equally(so_far), prior, is_reference)
        best_first = np.argsort(-elo, kind="stable")
        rows += [(season, outcomes.entrants[i], elo[i]) for i in best_first if np.isfinite(elo[i])]
    return pd.DataFrame(rows, columns=BY_SEASON_COLUMNS)


def _elo(wins: Floats, prior: float, is_reference: Mask) -> Floats:
    """Each group on its own scale. NaN for those yet to play, or whose group has no finite fit yet."""
    elo = np.full(len(wins), np.nan)
    labels = fit.groups(wins)
    for label in np.unique(labels):
        members = labels == label
        among = wins[np.ix_(members, members)]
        if len(among) > 1 and (prior > 0 or not fit.tiers(among).any()):
            theta = fit.strengths(among, prior)
            elo[members] = fit.CENTRE + (theta - theta[is_reference[members]].sum()) * fit.ELO_PER_LOGIT
    return elo
