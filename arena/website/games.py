"""A page for each game, and the heat map that leads to them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple

from arena.formats.safe import slug
from arena.formats.tables import points, records
from arena.formats.wording import listing
from arena.ratings import Report
from arena.ratings.fit import CENTRE
from arena.tournaments.store.stored_match import StoredMatch
from arena.website.contents import Contents
from arena.website.facts import RunFacts
from arena.website.leaderboard import Leaderboard, make_leaderboard
from arena.website.matches import MATCHES_A_PAGE
from arena.website.pages import Site

_FLAGS_IN_A_CELL = {
    "defaulting",
    "cached",
    "substituted",
    "truncated",
    "linked",
    "submitted",
    "retired",
    "fed",
}


class HeatCell(NamedTuple):
    """One entrant's cell for one game in the heat map. `lean` runs from -1, the weakest, to 1."""

    text: str
    lean: float
    hint: str
    # Those of its flags that a reader must know before comparing the cell with its neighbours.
    flags: str = ""


# By the game and the way in which it was played, and then by entrant.
Grid = dict[tuple[str, str], dict[str, HeatCell]]


def add_games(site: Site, contents: Contents, runs: list[RunFacts], matches: list[StoredMatch]) -> Grid:
    """Add a page for each game, and return the cells of the heat map that leads to them."""
    rate = cache(contents.rate)
    conditions = sorted({(match.game, match.variant, match.format) for match in matches})
    ways = Counter(game for game, _, _ in conditions)
    has_formats = len({format for _, _, format in conditions}) > 1
    grid: Grid = {}
    for game in ways:
        own = [match for match in matches if match.game == game]
        has_roles = len({seat.role for match in own for seat in match.seats}) > 1
        boards: list[Leaderboard] = []
        for variant, format in (each[1:] for each in conditions if each[0] == game):
            # Each way of playing is rated on its own matches. Games played one way can share a report.
            where = {"variant": variant, "format": format} if ways[game] > 1 else {}
            per_game, per_role = rate("game", **where), partial(rate, "role", **where)
            boards += _boards(game, ", ".join(filter(None, [variant, format])), per_game, per_role, has_roles)
            grid[game, ", ".join(filter(None, [variant, format if has_formats else ""]))] = _cells(
                game, per_game
            )
        site.add_page(
            f"games/{slug(game)}.html",
            "game.html",
            game=game,
            boards=boards,
            rulebooks=_rulebooks(game, runs),
            matches=own[:MATCHES_A_PAGE],
            total=len(own),
        )
    return grid


def _rulebooks(game: str, runs: list[RunFacts]) -> dict[str, str]:
    """Return each rulebook that models were given, by its variant, and by its runs where they differ."""
    given = defaultdict(list)
    for run in runs:
        for row in (row for row in run.games if row.name == game):
            given[row.variant, row.rulebook].append(run.folder_name)
    wordings = Counter(variant for variant, _ in given)
    return {
        f"{variant} in {listing(names)}" if wordings[variant] > 1 else variant: rulebook
        for (variant, rulebook), names in given.items()
    }


def _boards(
    game: str, title: str, per_game: Report, per_role: Callable[[], Report], has_roles: bool
) -> Iterator[Leaderboard]:
    """Yield the game's ratings beside its scores, and then each role's."""
    # Self-play is scored by role alone.
    is_self_play = "role" in per_game.scores
    if not is_self_play:
        overall, means = (table[table["game"] == game] for table in (per_game.ratings, per_game.scores))
        yield make_leaderboard(title, overall, means, per_game.rated_by)
    if not (is_self_play or has_roles):
        return
    scores, ratings = (table[table["game"] == game] for table in (per_role().scores, per_role().ratings))
    if is_self_play or scores["role"].nunique() > 1:
        for role, rows in scores.groupby("role"):
            yield make_leaderboard(f"{title}, {role}", ratings[ratings["role"] == role], rows)


def _cells(game: str, per_game: Report) -> dict[str, HeatCell]:
    """Return each entrant's cell: its Elo, or its mean score in a game that has no ratings."""
    scores, ratings = (table[table["game"] == game] for table in (per_game.scores, per_game.ratings))
    means = scores.groupby("entrant")["score"].mean().dropna()
    spread = means.max() - means.min() or 1
    cells = {
        str(name): HeatCell(points(score), (score - means.mean()) / spread, "mean score")
        for name, score in means.items()
    }
    for row in records(ratings.dropna(subset="elo")):
        name, win_chance = row["entrant"], 1 / (1 + 10 ** ((CENTRE - row["elo"]) / 400))
        hint = f"Elo. Mean score {cells[name].text}" if name in cells else "Elo"
        flags = " ".join(flag for flag in row["flags"].split() if flag in _FLAGS_IN_A_CELL)
        cells[name] = HeatCell(f"{row['elo']:.0f}", 2 * win_chance - 1, hint, flags)
    return cells
