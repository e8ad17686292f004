"""Decides whether a tournament may go on in a stored run: it may add matches, but alter none."""

from collections.abc import Iterator
from typing import Any

from arena.engine.errors import BadInput, quote
from arena.tournaments.config.identity import DIGESTS, USES, changed_uses, differences, identity
from arena.tournaments.config.kinds import PROGRAM
from arena.tournaments.config.suite import suite_of
from arena.tournaments.config.tournament import Tournament
from arena.tournaments.plan import Timeline
from arena.tournaments.schedule.matches import stored_format
from arena.tournaments.schedule.sources import source_of
from arena.tournaments.store.reader import Run


def check_changes(run: Run, tournament: Tournament) -> None:
    if not run.statuses():
        return
    for check in (changed_games, _changed_entrants, _dropped_matches):
        for change in check(run, tournament):
            if other_run := source_of(tournament).other_run:
                raise BadInput(f"{run.folder} {other_run}")
            raise BadInput(
                f"{run.folder} holds matches of {run.tournament()['name']!r} that {tournament.path} "
                f"would alter: {change}. Undo that to go on, or give --out a new folder."
            )


def changed_games(run: Run, tournament: Tournament) -> Iterator[str]:
    stored = run.tournament()
    suites = [
        each and f"{each.name} ({each.digest})" for each in (suite_of(run.tournament()), tournament.suite)
    ]
    if suites[0] != suites[1]:
        yield _was("the suite", *suites)
    if stored["name"] != tournament.file.name:
        yield _was("name", stored["name"], tournament.file.name)
    if stored_format(stored["format"]) != stored_format(tournament.file.format):
        yield _was("format", stored["format"], tournament.file.format)
    if stored.get("house") != tournament.file.house:
        yield _was("house", stored.get("house"), tournament.file.house)
    played = {(match.game, match.variant): match.rules for match in run.matches()}
    for name, variant, revision, options, *_, library in played.values():
        if name not in tournament.games:
            yield f"games no longer holds {name!r}"
        elif revision != (installed := tournament.games[name].rules_version):
            yield _was(f"the revision of {name}", revision, installed)
        elif library != tournament.games[name].library:
            yield _was(f"the library that plays {name}", library, tournament.games[name].library)
        elif variant not in tournament.variants[name]:
            yield f"{name} was played with {variant or 'one set of options'}, and now would not be"
        else:
            for key, value in options.items():
                if value != (now := tournament.variants[name][variant].get(key)):
                    yield _was(f"options.{name}.{key}", value, now)


def _changed_entrants(run: Run, tournament: Tournament) -> Iterator[str]:
    before = run.entrants()
    after = {entrant["name"]: entrant for entrant in tournament.to_json()["entrants"]}
    # One that has yet to make a move or get a reply may still be corrected.
    for name in run.have_played():
        if name not in after:
            yield f"entrant {name!r} is gone"
            continue
        was, now = before[name], after[name]
        for key in differences(was, now):
            yield f"for entrant {name!r}, {_describe(key, was, now)}"
        # More time can only spare the entrant stops that its server's pace would cost it. Less may cost some.
        if now["stop_timeout"] < was["stop_timeout"]:
            yield f"for entrant {name!r}, {_was('stop_timeout', was['stop_timeout'], now['stop_timeout'])}"


def _describe(key: str, was: dict[str, Any], now: dict[str, Any]) -> str:
    if key == USES:
        return f"{changed_uses(was, now)[0]}, which its class uses, has changed"
    if key == "code_digest" and now["agent"] == PROGRAM:
        return "one of its files has changed"
    if key in DIGESTS:
        return f"the code of {now[DIGESTS[key]]} has changed"
    return _was(key, identity(was)[key], identity(now)[key])


def has_other_salt(run: Run, tournament: Tournament) -> bool:
    dealt = run.matches() if source_of(tournament).deals_worlds else ()
    return any(match.deal_seed != tournament.deal_seed(match.seed or 0) for match in dealt)


def _dropped_matches(run: Run, tournament: Tournament) -> Iterator[str]:
    stored = run.tournament()
    if has_other_salt(run, tournament):
        yield "the salt (salt, salt_from, salt_env or the value of its variable) has changed"
    if tournament.waiting or not source_of(tournament).lists_all:
        return
    # A gauntlet is played beside the finished matches of the table that it joins.
    joining = tournament.file.format == "gauntlet"
    unplanned = {row.name: row for row in run.matches() if not (joining and row.status == "finished")}
    for plan in source_of(tournament).plans([wave for wave in run.waves() if not wave.settled]):
        if not unplanned:
            return
        if (row := unplanned.pop(plan.name, None)) and _start_of(row.timeline) != _start_of(plan.timeline):
            yield f"{row.name} began from another stop, line-up or luck"
    before, now = {entrant["name"] for entrant in stored["entrants"]}, set(tournament.entrants)
    for row in unplanned.values():
        if tournament.suite and (gone := before - now):
            yield f"entrant {min(gone)!r} is gone (keep it in the file, and stop it with `arena withdraw`)"
        elif row.seed not in tournament.file.seeds:
            yield f"seeds no longer holds {row.seed}"
        elif row.repeat >= tournament.file.repeats:
            yield _was("repeats", stored["repeats"], tournament.file.repeats)
        elif changed := before ^ now:
            yield f"adding or removing entrant {min(changed)!r} changes who shares a world"
        elif (stored["format"], stored["challengers"]) != (
            tournament.file.format,
            tournament.file.challengers,
        ):
            yield f"with this format and these challengers, {row.name} is not on the schedule"
        else:
            yield "the order of seeds has changed; add new ones at the end"


def _start_of(timeline: Timeline | None) -> object:
    """Return how a match began, without the folder that it came from, which may have moved."""
    return timeline and (timeline.first, timeline.handovers, timeline.origin and timeline.origin.match)


def _was(key: str, before: Any, after: Any) -> str:
    return f"{key} was {quote(before)} and is now {quote(after)}"
