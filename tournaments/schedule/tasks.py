"""A suite's matches: a start for each deal of each task, in which the entrants take one seat in turn."""

from collections.abc import Iterator
from dataclasses import replace

from arena.engine import Game
from arena.engine.errors import BadInput, blaming, quote
from arena.tournaments.config.file import Position
from arena.tournaments.config.options import as_given, resolve_options
from arena.tournaments.config.suite import FRESH, REFERENCES, Suite, Task
from arena.tournaments.config.toml_files import validate
from arena.tournaments.config.tournament import Tournament, with_house
from arena.tournaments.plan import MatchPlan, Occupant, anchor_occupant, house_occupant
from arena.tournaments.schedule.matches import occupant_of
from arena.tournaments.schedule.positions import dealt, from_starts, seated, with_seats


def with_suite(tournament: Tournament, suite: Suite) -> Tournament:
    """Make each of a suite's tasks a variant of its game. The tournament must have those games."""
    starts: list[MatchPlan] = []
    for task, seeds in suite.seeds():
        with blaming(f"task {task.name!r}"):
            starts += _starts(tournament, task, seeds)
    return replace(from_starts(tournament, starts), suite=suite)


def deals_and_takers(tournament: Tournament) -> Iterator[tuple[MatchPlan, str]]:
    """Yield each deal with each entrant that is to play it.

    A program or a service could look a public deal up, so it plays a fresh one in its place, which the
    run's salt deals. The references play both.
    """
    names = sorted(tournament.entrants.keys() - tournament.waiting)
    for start in tournament.starts:
        yield from ((start, name) for name in names if name not in tournament.outsiders)
        if tournament.outsiders:
            fresh = replace(
                start, seed=start.seed + FRESH, deal_seed=tournament.deal_seed(start.seed + FRESH)
            )
            yield from ((fresh, name) for name in names if name in {*tournament.outsiders, *REFERENCES})


def played_by(tournament: Tournament, task: Task, start: MatchPlan, name: str) -> MatchPlan:
    """Return the match in which an entrant plays one deal of a task."""
    game = tournament.games[task.game]
    if name in tournament.anchors:
        return with_occupant(game, start, anchor_occupant(game, name, task.anchor(tournament.anchors[name])))
    return with_occupant(game, start, occupant_of(tournament, game, name))


def with_occupant(game: Game, start: MatchPlan, occupant: Occupant) -> MatchPlan:
    if start.timeline:
        return seated(game, start, occupant, None)
    return replace(start, seats=with_seats(start.seats, {_seat(game, start.seed): occupant}))


def _seat(game: Game, seed: int) -> int:
    """Return the entrant's seat on a deal. It goes round the table, so that each seat has its turn."""
    return seed % game.seats


def _starts(tournament: Tournament, task: Task, seeds: range) -> Iterator[MatchPlan]:
    game = with_house(tournament.games[task.game], task.house)
    for anchor in map(task.anchor, REFERENCES.values()):
        if anchor_occupant(game, anchor, anchor).privileged:
            raise BadInput(f"best: {quote(anchor)} sees secrets, so it can't set the scale.")
    if game.seats > 1 and not game.house:
        raise BadInput(f"house: name the anchor that takes the other seats of {game.name}.")
    variants = resolve_options({game.name: task.options}, {game.name: game}, tournament.path, as_given)
    if (options := variants[game.name].get("")) is None:
        raise BadInput("a task has one set of options, so give no list of values.")
    # A world of one seat has no house, and the best anchor plays up to a position there.
    game = replace(game, house=game.house or (task.best,))
    house = tuple(house_occupant(game, seat) for seat in range(game.seats))
    for seed in seeds:
        if task.position:
            keys = {"name": task.name, "seed": seed, "seat": _seat(game, seed), **_position_keys(task)}
            yield _afresh(dealt(game, options, validate(Position, keys, "position.")))
        else:
            deal = "solo", seed, seed, 0
            yield MatchPlan(
                "", game.name, options, *deal, house, variant=task.name, revision=game.rules_version
            )


def _position_keys(task: Task) -> dict[str, object]:
    """Return a task's position. Unless it names others, the best anchor has the seat before and after."""
    assert task.position is not None
    defaults = {"dealt_by": task.best} | ({"then": task.best} if task.position.seasons else {})
    return defaults | task.position.model_dump(exclude_none=True)


def _afresh(start: MatchPlan) -> MatchPlan:
    """Have each anchor that takes the seat know nothing of its past, so that a model can match the best."""
    assert start.timeline is not None
    assert start.timeline.seat is not None
    handovers = tuple(each._replace(afresh=(start.timeline.seat,)) for each in start.timeline.handovers)
    return replace(start, timeline=replace(start.timeline, handovers=handovers))
