"""A run as a whole: its tournament, its matches, and what is added up over them."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from arena.agents.models.stored_calls import ModelCall
from arena.engine.errors import BadInput, quote, suggest
from arena.engine.world import VOID
from arena.tournaments.plan import Wave
from arena.tournaments.store.damage import find_damage, naming_damage
from arena.tournaments.store.database import connect_to_read
from arena.tournaments.store.exports import EXPORTS, Row
from arena.tournaments.store.reviews import StoredHabits, read_habits
from arena.tournaments.store.rows import Failure, GameRow, Latency, Pace, Spend, TurnRow
from arena.tournaments.store.stored_match import SPEND, StoredMatch
from arena.tournaments.stored_names import DECLARED

# A fork's entrants don't answer for the stops that it took over.
_OWN_STOP = "stop >= coalesce((SELECT first_stop FROM courses WHERE courses.match = turns.match), 0)"
# SQLite takes the bare columns from the row that holds the max.
_FAILURES = f"""
    SELECT entrant, 'lost stop (' || ending || ')' AS kind, count(*),
           name || ', seat ' || seat || ', stop ' || stop || char(10) || detail, max(turns.rowid)
    FROM turns JOIN seats USING (match, seat) JOIN matches ON id = match
    WHERE ending NOT IN ('done', 'withdrawn') AND {_OWN_STOP} GROUP BY entrant, ending
    UNION ALL
    SELECT entrant, kind, sum(count), last_seen || char(10) || text, max(last_seen)
    FROM incidents GROUP BY entrant, kind, CASE kind WHEN 'warning' THEN text END
    ORDER BY entrant, kind"""


class TurnEnd(NamedTuple):
    """How a hosted seat's stop ended."""

    match: str
    seat: int
    entrant: str
    ending: str
    mistakes: dict[str, int]


# Releases 0.1 and 0.2 stored football's revision 4 as 5. Its `wording` is then 1, or it has neither key.
_REVISION = """rules_version - (name = 'football' AND rules_version = 5 AND
    coalesce(json_extract(constants, '$.wording'), json_extract(constants, '$.played_by'), 1) IS 1)"""


class Run:
    def __init__(self, db: sqlite3.Connection, folder: Path, names: Mapping[str, str] = {}) -> None:
        self._db = db
        self._names = names
        self.folder = folder
        self._games: dict[tuple[str, str], GameRow] = {}

    def meta(self, key: str) -> Any:
        """Return one of the run's own facts, or None. schema.sql lists the keys."""
        found = self._db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return found and json.loads(found[0])

    def spent_on_trials(self) -> Counter[str]:
        """Return, by entrant, the US dollars spent on trials, whose requests the run doesn't hold."""
        return Counter(self.meta("trials") or {})

    def tournament(self) -> dict[str, Any]:
        """Return the resolved tournament file. A driver that is killed at once may have stored none."""
        return self.meta("tournament") or {"name": self.folder.name, "entrants": [], "seeds": []}

    def entrants(self) -> dict[str, dict[str, Any]]:
        stored = {entrant["name"]: entrant for entrant in self.tournament()["entrants"]}
        for name, declared in self.declarations().items():
            stored.get(name, {})[DECLARED] = declared
        return {self._shown(name): entrant | {"name": self._shown(name)} for name, entrant in stored.items()}

    def declarations(self) -> dict[str, str]:
        """Return the name and version that each service declared when it first played."""
        return self.meta("declared") or {}

    def hosted(self) -> list[str]:
        return list(map(self._shown, self.meta("hosted") or []))

    def anchors(self) -> dict[str, str]:
        """Return the scripted entrants, each with the anchor that plays it."""
        hosted = self.hosted()
        return {name: entrant["agent"] for name, entrant in self.entrants().items() if name not in hosted}

    def withdrawn(self) -> frozenset[str]:
        return frozenset(self.meta("withdrawn") or ())

    def waves(self) -> list[Wave]:
        return [Wave(**wave) for wave in self.meta("waves") or ()]

    def most_seeds_in_waves(self) -> int:
        """Return the cap of a run that goes in waves, and otherwise 1."""
        return len(self.tournament()["seeds"]) if self.meta("waves") else 1

    def seeds_of_open_wave(self) -> set[int]:
        """Return the seeds of the wave in play.

        The first wave gives none, since there is nothing before it to show.
        """
        waves = self.waves()
        is_over = list(self.statuses().values()).count("finished") >= (self.meta("released") or 0)
        return set() if is_over or len(waves) < 2 else set(waves[-1].seeds)

    def seeds(self) -> set[int]:
        """Return the seeds on which a match has begun."""
        return {seed for (seed,) in self._db.execute("SELECT DISTINCT seed FROM matches")}

    def deals(self) -> dict[int, int]:
        """Return what each seed's worlds were dealt from, for the seeds on which a match has finished."""
        query = "SELECT seed, deal_seed FROM matches WHERE status = 'finished' ORDER BY id"
        return dict(self._db.execute(query))

    def mean_scores(self, game: str) -> dict[str, float]:
        """Return each entrant's mean score in a game, the house's anchors included."""
        query = """SELECT entrant, round(avg(score), 6) FROM seats JOIN matches ON id = match
                   WHERE game = ? AND score NOTNULL AND seats.status != ? GROUP BY entrant"""
        return dict(self._db.execute(query, (game, VOID)))

    def releases(self) -> list[str]:
        """Return the version of this package that began the run, and then any others that went on with it."""
        return list(filter(None, [self.meta("arena_version"), *(self.meta("resumed_with") or ())]))

    def format_version(self) -> int:
        return int(self._db.execute("PRAGMA user_version").fetchone()[0])

    def games(self) -> list[GameRow]:
        query = f"""SELECT name, variant, {_REVISION}, options, rulebook, rated_against,
                    coalesce(json_extract(constants, '$.played_by'), '') FROM games"""
        rows = map(GameRow._make, self._db.execute(query))
        return [row._replace(options=json.loads(str(row.options))) for row in rows]

    def revisions(self) -> dict[str, int]:
        """Return the revision of each of its games. A run that has begun no match is bound to none."""
        has_begun = self._db.execute("SELECT 1 FROM matches").fetchone()
        return {row.name: row.revision for row in self.games()} if has_begun else {}

    def rulebooks(self) -> dict[tuple[str, str], str]:
        """Return the rulebook of each game and variant that the run has begun."""
        begun = set(self._db.execute("SELECT DISTINCT game, variant FROM matches"))
        return {row[:2]: row.rulebook for row in self.games() if row[:2] in begun}

    def matches(self) -> Iterator[StoredMatch]:
        return self._matches("true")

    def finished(self) -> Iterator[StoredMatch]:
        return self._matches("status = 'finished'")

    def unfinished(self) -> Iterator[StoredMatch]:
        return self._matches("status != 'finished'")

    def counted(self) -> Iterator[StoredMatch]:
        """Return the finished matches that are not void."""
        return (match for match in self.finished() if not match.void)

    def beside_unfinished(self) -> Iterator[StoredMatch]:
        """Return the matches of each game and seed that has one in play."""
        return self._matches("(game, seed) IN (SELECT game, seed FROM matches WHERE status != 'finished')")

    def match(self, name: str) -> StoredMatch | None:
        return next(self._matches("name = ?", name), None)

    def find_match(self, name: str, entrant: object = None) -> StoredMatch:
        """Return the match with this name, or whose name starts so.

        Of several, the one that holds `entrant` will do.
        """
        names = list(self.statuses())
        # A game's own name starts its matches' names too.
        name = name.replace("/", "-")
        # Whole words first, so that GAME-s1 doesn't also mean GAME-s10.
        fitting = [known for known in names if f"{known}-".startswith(f"{name}-")]
        fitting = fitting or [known for known in names if known.startswith(name)]
        if len(fitting) > 1 and isinstance(entrant, str):
            own = {match.name for match in self.matches_of(entrant)}
            fitting = [known for known in fitting if known in own] or fitting
        if len(fitting) > 1:
            raise BadInput(f"{quote(name)} could mean {len(fitting)} matches. {suggest('', fitting)}")
        if not (fitting and (match := self.match(fitting[0]))):
            raise BadInput(f"This run has no match {quote(name)}. {suggest(name, names)}")
        return match

    def matches_of(self, entrant: str) -> Iterator[StoredMatch]:
        return self._matches("id IN (SELECT match FROM seats WHERE entrant = ?)", entrant)

    def statuses(self) -> dict[str, str]:
        """Return the status of each match that has begun, by name."""
        return dict(self._db.execute("SELECT name, status FROM matches"))

    def size(self) -> int:
        """Count the run's matches, begun or not."""
        return max(
            self.meta("matches") or 0, int(self._db.execute("SELECT count(*) FROM matches").fetchone()[0])
        )

    def unplayed(self) -> int:
        """Count its matches that have not finished, begun or not."""
        return self.size() - sum(status == "finished" for status in self.statuses().values())

    def progress(self) -> float:
        """Return how much has been played, counted in matches."""
        return float(self._db.execute("SELECT total(progress) FROM matches").fetchone()[0])

    def partly_played(self) -> dict[str, float]:
        """Return the share that has been played of each match that has begun and not finished."""
        return dict(self._db.execute("SELECT name, progress FROM matches WHERE status != 'finished'"))

    def spend(self) -> dict[str, Spend]:
        """Return each entrant's requests, tokens and cost."""
        rows = self._db.execute(f"SELECT entrant, {SPEND} FROM model_calls GROUP BY entrant")
        return {entrant: Spend(*sums) for entrant, *sums in rows}

    def latencies(self) -> dict[str, Latency]:
        """Return how long each entrant's model has taken, over the requests that it answered."""
        rows = self._db.execute(
            """SELECT entrant, json_group_array(seconds) FROM model_calls
               WHERE input_tokens AND NOT from_cache AND NOT embedding GROUP BY entrant"""
        )
        seconds = {entrant: json.loads(each) for entrant, each in rows}
        return {entrant: Latency(median(own), max(own)) for entrant, own in seconds.items()}

    def unmetered(self) -> list[str]:
        """Return the hosted entrants that have played with no request on record, at an unknown cost."""
        query = """SELECT entrant FROM seats WHERE kind = 'hosted' AND stops > 0
                   EXCEPT SELECT entrant FROM model_calls"""
        return [entrant for (entrant,) in self._db.execute(query)]

    def spend_by_seat(self) -> dict[tuple[int, int], Spend]:
        """Return the requests, tokens and cost, by match id and seat."""
        rows = self._db.execute(f"SELECT match, seat, {SPEND} FROM model_calls GROUP BY match, seat")
        return {(match, seat): Spend(*sums) for match, seat, *sums in rows}

    def paces(self) -> dict[tuple[int, int, bool], Pace]:
        """Add up the requests by match id, seat, and whether they are of the first stop.

        What the reply cache answered is left out.
        """
        rows = self._db.execute(
            """SELECT match, seat, stop = 1, count(*), total(seconds), sum(input_tokens), sum(cached_tokens),
                      sum(output_tokens), iif(count(cost_usd) = count(*), sum(cost_usd), NULL)
               FROM model_calls WHERE NOT from_cache GROUP BY 1, 2, 3"""
        )
        return {(match, seat, bool(first)): Pace(*sums) for match, seat, first, *sums in rows}

    def reported_models(self) -> list[tuple[str, str]]:
        """Return each entrant with each model that its provider has reported, the most recent last."""
        rows = self._db.execute(
            """SELECT entrant, model FROM model_calls WHERE model != '' AND NOT embedding
               GROUP BY entrant, model ORDER BY max(id)"""
        )
        return [(self._shown(entrant), model) for entrant, model in rows]

    def parameters_sent(self) -> list[tuple[str, dict[str, Any]]]:
        """Return each entrant with each distinct set of parameters under which its model answered it."""
        query = "SELECT DISTINCT entrant, sent FROM model_calls WHERE input_tokens AND NOT embedding"
        return [(self._shown(entrant), json.loads(sent)) for entrant, sent in self._db.execute(query)]

    def warned(self, warning: str) -> set[str]:
        """Return the entrants that were given this warning."""
        query = "SELECT entrant FROM incidents WHERE kind = 'warning' AND text = ?"
        return {self._shown(entrant) for (entrant,) in self._db.execute(query, (warning,))}

    def have_played(self) -> list[str]:
        """Return the entrants that have made a move or had a reply."""
        rows = self._db.execute(
            f"""SELECT DISTINCT entrant FROM seats WHERE kind = 'anchor' OR EXISTS (
                   SELECT 1 FROM turns WHERE (turns.match, turns.seat) = (seats.match, seats.seat)
                   AND {_OWN_STOP})
               UNION SELECT entrant FROM model_calls"""
        )
        return [entrant for (entrant,) in rows]

    def endings(self) -> Iterator[TurnEnd]:
        """Yield how each stop of a hosted seat ended, seat by seat."""
        rows = self._db.execute(
            f"""SELECT name, seat, entrant, ending, mistakes
               FROM turns JOIN seats USING (match, seat) JOIN matches ON matches.id = match
               WHERE ending != 'withdrawn' AND {_OWN_STOP} ORDER BY match, seat"""
        )
        return (TurnEnd._make((*row, json.loads(mistakes))) for *row, mistakes in rows)

    def latest_turns(self, most: int) -> Iterator[tuple[StoredMatch, TurnRow]]:
        """Yield the stops that hosted seats have finished last, the newest first."""
        query = f"SELECT match, {', '.join(TurnRow._fields)} FROM turns ORDER BY rowid DESC LIMIT ?"
        for match, *turn in self._db.execute(query, (most,)).fetchall():
            yield next(self._matches("id = ?", match)), TurnRow(*turn)

    def failures(self) -> list[Failure]:
        return [Failure(*row[:4]) for row in self._db.execute(_FAILURES)]

    def pauses(self) -> dict[str, tuple[float, str]]:
        """Return when each entrant was last paused, and why. The whole run is under the empty name."""
        query = "SELECT entrant, max(last_seen), text FROM incidents WHERE kind = 'paused' GROUP BY entrant"
        rows = self._db.execute(query)
        return {entrant: (datetime.fromisoformat(when).timestamp(), text) for entrant, when, text in rows}

    def event_fields(self, game: str, kind: str, fields: Sequence[str]) -> list[Row]:
        """Return the match's id and these fields for each such event of a game, without parsing it."""
        paths = [f"$.{name}" for name in fields]
        query = f"""SELECT match{", json_extract(data, ?)" * len(paths)}
                    FROM events JOIN matches ON id = match WHERE kind = ? AND game = ?"""
        return self._db.execute(query, (*paths, kind, game)).fetchall()

    def open_calls(self, match: str, stop: int) -> list[tuple[str, str]]:
        """Return a guest's tools and arguments so far, at a stop that it has yet to end."""
        query = "SELECT tool, arguments FROM open_calls WHERE match = ? AND stop = ? ORDER BY rowid"
        return self._db.execute(query, (match, stop)).fetchall()

    def habits(self) -> dict[str, StoredHabits]:
        """Return the stored reviews of habits, by entrant."""
        return read_habits(self.folder, self._names)

    def export(self, table: str) -> Iterator[Row]:
        return EXPORTS[table].rows(self._db)

    def damage(self) -> str:
        return find_damage(self._db, self.folder)

    def _shown(self, entrant: str) -> str:
        return self._names.get(entrant, entrant)

    def _game(self, name: str, variant: str) -> GameRow:
        if (name, variant) not in self._games:
            self._games = {(game.name, game.variant): game for game in self.games()}
        return self._games[name, variant]

    def _matches(self, condition: str, *values: object) -> Iterator[StoredMatch]:
        query = f"""SELECT game, variant, id, name, format, status, stops, repeat, deal_seed, seed,
                           state_hash, progress
                    FROM matches WHERE {condition} ORDER BY id"""
        for game, variant, *facts in self._db.execute(query, values).fetchall():
            facts.append(self._names)
            yield StoredMatch(self._db, self.folder, self._game(game, variant), *facts)


@contextmanager
def open_run(folder: Path, names: Mapping[str, str] = {}) -> Iterator[Run]:
    """Open a read-only snapshot of a run, which may still be playing. Damage raises `BadInput`.

    With `names`, its list of entrants and its matches' seats show those entrants under other names.
    """
    with closing(connect_to_read(folder)) as db, naming_damage(db, folder):
        yield Run(db, folder, names)


def is_suite_run(folder: Path) -> bool:
    """Return whether a folder holds a run of a suite. Whoever reads a damaged run says what is wrong."""
    with suppress(BadInput), open_run(folder) as run:
        return "suite" in run.tournament()
    return False


def model_calls_behind(match: StoredMatch, seat: int, stop: int) -> list[ModelCall]:
    """Return the replies of a seat's stop. Those before a fork are in its original, if it is there."""
    origin = match.timeline and match.timeline.origin
    if not origin or stop >= origin.stop:
        return [call for _, call in match.model_calls(seat=seat, stop=stop)]
    with suppress(BadInput), open_run(Path(origin.run)) as run:
        return model_calls_behind(run.find_match(origin.match), seat, stop)
    return []
