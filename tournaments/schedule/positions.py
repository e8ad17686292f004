"""Matches that begin part of the way through: from a stored match, or from anchors' play."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.agents.anchors import anchors_for
from arena.engine import Game, Match, World
from arena.engine.errors import BadInput, blaming, quote, suggest
from arena.tournaments.config.file import Position
from arena.tournaments.config.suite import suite_of
from arena.tournaments.config.tournament import Tournament
from arena.tournaments.plan import (
    Handover,
    MatchPlan,
    Occupant,
    Origin,
    Seats,
    Timeline,
    anchor_occupant,
    house_name,
    house_occupant,
)
from arena.tournaments.store.reader import Run, open_run
from arena.tournaments.store.stored_match import StoredMatch


def with_positions(tournament: Tournament) -> Tournament:
    """Make each position a variant of its game, with a match whose seat the entrants take in turn."""
    if not tournament.file.positions:
        return tournament
    starts = []
    for position in tournament.file.positions:
        with blaming(f"position {position.name!r}"):
            starts.append(_stored(tournament, position) if position.run else _dealt(tournament, position))
    if unused := tournament.games.keys() - {start.game for start in starts}:
        raise BadInput(f"games: no position is of {quote(min(unused))}.")
    return from_starts(tournament, starts)


def from_starts(tournament: Tournament, starts: Sequence[MatchPlan]) -> Tournament:
    variants = {
        game: {start.variant: start.options for start in starts if start.game == game}
        for game in tournament.games
    }
    return replace(tournament, starts=tuple(starts), variants=variants)


def seated(game: Game, start: MatchPlan, occupant: Occupant, reseed: int | None) -> MatchPlan:
    """Return a position's match with an entrant in its seat. `reseed` draws the luck from there on."""
    assert start.timeline is not None
    assert start.timeline.seat is not None
    timeline, seats = start.timeline, with_seats(start.seats, {start.timeline.seat: occupant})
    entry = timeline.handovers[timeline.entry]._replace(seats=seats, reseed=reseed)
    handovers = (*timeline.handovers[: timeline.entry], entry, *timeline.handovers[timeline.entry + 1 :])
    timeline = replace(timeline, handovers=handovers)
    check_takeovers(game, timeline)
    return replace(start, seats=seats, timeline=timeline)


def with_seats(seats: Seats, changes: Mapping[int, Occupant]) -> Seats:
    return tuple(changes.get(seat, occupant) for seat, occupant in enumerate(seats))


def as_house(game: Game, anchor: str) -> Occupant:
    """Return an anchor as an occupant that plays without being rated."""
    return anchor_occupant(game, house_name(anchor), anchor)._replace(kind="house")


def plan_until(run: Run, match: StoredMatch, game: Game, stop: int) -> MatchPlan:
    """Return a stored match's plan, with its anchors named, and a timeline that ends as this stop opens."""
    last = match.stops + (match.status != "finished")
    if not 1 <= stop <= last:
        raise BadInput(f"{match.name} has no stop {stop} to go on from. It has stops 1 to {last}.")
    if difference := match.rules.difference_from(game):
        raise BadInput(f"{match.name} can't be played on: {difference}.")
    plan, share = playable(run, match, game), 1 - (stop - 1) / last * (match.progress or 1)
    first, past = plan.seats, tuple[Handover, ...]()
    if timeline := plan.timeline:
        # What a position's seasons came to in stops is known only by playing them.
        if any(handover.seasons for handover in timeline.handovers):
            raise BadInput(
                f"{match.name} began from a position, and can't be forked. Fork the match it came from."
            )
        first, past = timeline.first, timeline.handovers
        if stop < past[-1].stop:
            raise BadInput(f"{match.name} begins at stop {past[-1].stop}. Fork the match it came from.")
    origin = Origin(str(run.folder.resolve()), match.name, stop)
    return replace(plan, timeline=Timeline(first, past, len(past), origin, share=share))


def playable(run: Run, match: StoredMatch, game: Game) -> MatchPlan:
    """Return a stored match's plan with each scripted seat's anchor, so that they can play it again."""
    plan, entrants = match.plan(), run.entrants()
    if plan.timeline:
        return replace(plan, seats=plan.timeline.handovers[plan.timeline.entry].seats)
    anchors = {house_name(anchor): anchor for anchor in anchors_for(game)}
    anchors |= {name: entrant["agent"] for name, entrant in entrants.items()}
    if suite := suite_of(run.tournament()):
        task = next(task for task in suite.tasks if task.name == match.variant)
        anchors = {name: task.anchor(agent) for name, agent in anchors.items()}
    seats = (
        each if each.kind == "hosted" else each._replace(anchor=anchors[each.entrant]) for each in plan.seats
    )
    return replace(plan, seats=tuple(seats))


def check_takeovers(game: Game, timeline: Timeline) -> None:
    anchors, before, has_begun = anchors_for(game), timeline.first, False
    for handover in timeline.handovers:
        has_begun |= handover.stop > 1 or handover.seasons > 0
        for old, new in zip(before, handover.seats, strict=True):
            if has_begun and new.anchor and new.anchor != old.anchor and not anchors[new.anchor].takes_over:
                raise BadInput(
                    f"The anchor {quote(new.anchor)} of {game.name} must play from the first stop."
                )
        before = handover.seats


def check_reseeds(game: Game, plan: MatchPlan) -> None:
    world = Match(game, plan.deal_seed, game.options.model_validate(plan.options)).world
    if type(world).reseed is World.reseed:
        raise BadInput(f"{game.name} can't draw its luck anew: its world has no `reseed`.")


def _stored(tournament: Tournament, position: Position) -> MatchPlan:
    with open_run(tournament.path.parent / Path(str(position.run)).expanduser()) as run:
        match = run.find_match(str(position.match))
        game = _game(tournament, match.game)
        plan = plan_until(run, match, game, position.stop or 1)
        seat = match.find_seat(position.seat).seat
    # Only the seat in question is paid for, or rated.
    others = {
        at: as_house(game, each.anchor or game.house[0])
        for at, each in enumerate(plan.seats)
        if at != seat and each.kind != "house"
    }
    entry = Handover(with_seats(plan.seats, others), stop=position.stop or 1)
    return _entered(game, position, plan, seat, entry)


def _dealt(tournament: Tournament, position: Position) -> MatchPlan:
    if position.game is None and len(tournament.games) > 1:
        raise BadInput("give its `game`, since the tournament has several.")
    game = _game(tournament, position.game or next(iter(tournament.games)))
    options, *more = tournament.variants[game.name].values()
    if more:
        raise BadInput("a position has one set of options, so give no list of values.")
    return dealt(game, options, position)


def dealt(game: Game, options: dict[str, Any], position: Position) -> MatchPlan:
    """Return the match that anchors play up to a position's season."""
    seat, season, seed = position.seat or 0, position.season or 1, position.seed or 0
    seasons = game.seasons(game.options.model_validate(options))
    if seat not in range(game.seats):
        raise BadInput(f"seat: give a number from 0 to {game.seats - 1}.")
    if not game.house:
        raise BadInput(f"{game.name} has no house anchors to play up to it.")
    if season > seasons:
        raise BadInput(f"season: the match lasts only {seasons}.")
    seats = tuple(house_occupant(game, at) for at in range(game.seats))
    before = with_seats(seats, {int(seat): as_house(game, position.dealt_by)} if position.dealt_by else {})
    timeline = Timeline(
        seats, (Handover(before, seasons=position.dealt_from - 1),), 1, share=1 - (season - 1) / seasons
    )
    plan = MatchPlan(
        "", game.name, options, "solo", seed, seed, 0, before, revision=game.rules_version, timeline=timeline
    )
    return _entered(game, position, plan, int(seat), Handover(before, seasons=season - position.dealt_from))


def _entered(game: Game, position: Position, plan: MatchPlan, seat: int, entry: Handover) -> MatchPlan:
    assert plan.timeline is not None
    check_reseeds(game, plan)
    timeline = replace(
        plan.timeline, handovers=(*plan.timeline.handovers, entry, *_exit(game, position, seat, entry))
    )
    if position.seasons:
        seasons = game.seasons(game.options.model_validate(plan.options))
        timeline = replace(timeline, share=min(timeline.share, position.seasons / seasons))
    return replace(
        plan, format="solo", seats=entry.seats, variant=position.name, timeline=replace(timeline, seat=seat)
    )


def _exit(game: Game, position: Position, seat: int, entry: Handover) -> Iterator[Handover]:
    if position.seasons:
        if not (position.then or game.house):
            raise BadInput(f"then: name the anchor that plays on, since {game.name} has no house.")
        successor = as_house(game, position.then or game.house[0])
        yield Handover(with_seats(entry.seats, {seat: successor}), seasons=position.seasons)


def _game(tournament: Tournament, name: str) -> Game:
    if name not in tournament.games:
        raise BadInput(
            f"it is of {quote(name)}, which `games` doesn't hold. {suggest(name, tournament.games)}"
        )
    return tournament.games[name]
