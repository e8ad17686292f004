"""Runs a game's generator as a `World`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import count
from random import Random
from typing import Any, NamedTuple

from arena.engine.errors import Refused
from arena.engine.games.kit.briefing import Briefing
from arena.engine.games.kit.chance import Chance, Key
from arena.engine.games.kit.entries import EVERYONE, Audience, Entry, Moved, Reasoned, Said, Settled
from arena.engine.games.kit.moves import Call, Move, legal_call, sample_call
from arena.engine.games.kit.table import ALIASES, Ask, Play, Table
from arena.engine.speech import one_line
from arena.engine.streams import derive_seed
from arena.engine.views import Done, Facts
from arena.engine.views.sentences import Part, sentence
from arena.engine.world import Options, Outcome, Stop, World

_ACCEPTED = Done(message="Done.")
_NO_FACTS = Facts({})


class Setup(NamedTuple):
    seats: int
    moves: Mapping[str, Move]
    play: Callable[[Table, Any], Play]
    most_stops: Callable[[Any], int]


# A player, its call, and who saw it.
Played = tuple[str, Call, Audience]


@dataclass(slots=True)
class _Seen:
    """All that one player has seen so far, as entries and as lines of text."""

    entries: list[Entry]
    recap: str


class TableWorld(World):
    """A world that is driven by a game's generator. `twins.py` adds what the secrecy check needs."""

    def __init__(self, setup: Setup, seed: int, rules: Options, twists: Mapping[Key, int] = {}) -> None:
        super().__init__()
        self._setup, self._seed, self._rules = setup, seed, rules
        self._rule_facts = Facts(rules.model_dump(mode="json"))
        self.table = Table(setup.seats, Chance(seed, twists))
        self.ask: Ask | None = None
        self.chosen: dict[str, Call] = {}
        self.played: list[Played] = []
        self._script = setup.play(self.table, rules)
        self._stops = self._handed_over = 0
        self._seen = {player: _Seen([], "") for player in self.table.players}

    def run_clock(self) -> Stop | None:
        table = self.table
        try:
            self.ask = self._script.send(self._resolve(self.ask)) if self.ask else next(self._script)
        except StopIteration:
            self.ask = None
            table.log.append(
                Settled(best_joint=None if table.best_joint is None else float(table.best_joint))
            )
        self._hand_over()
        if self.ask is None:
            return None
        self._stops += 1
        return _stop(tuple(self.ask.offers), table.round)

    def choose(self, seat: int, move: str, arguments: Mapping[str, Any], rationale: str) -> Done:
        """Keep a seat's move until the stop closes, or refuse it. This is every move's handler."""
        assert self.ask is not None
        offers = self.ask.offers[player := ALIASES[seat]]
        call = legal_call(offers, move, arguments)
        if call is None:
            legal = Part(
                "offers", offers, f"That is not legal now. Call one of: {' or '.join(map(str, offers))}"
            )
            raise Refused("illegal_move", sentence("{}.", legal))
        call.rationale = rationale and one_line(rationale)
        self.chosen[player] = call
        return _ACCEPTED

    def briefing(self, seat: int) -> Briefing:
        ask, table, player = self.ask, self.table, ALIASES[seat]
        assert ask is not None
        seen, points, offers = self._seen[player], float(table.totals[player]), tuple(ask.offers[player])
        facts = Facts(table.standing_facts(player)) if table.standing_facts else _NO_FACTS
        rules, history = self._rule_facts, tuple(seen.entries)
        briefing = Briefing(
            player, table.players, rules, table.round, history, points, facts, ask.prompt, offers
        )
        briefing.__dict__["recap"] = seen.recap
        return briefing

    def seen_by(self, player: str) -> list[Entry]:
        return self._seen[player].entries

    def state(self) -> object:
        """Return the draws and the moves, of which the generator, which can't be hashed, is a function."""
        calls = [*(played[:2] for played in self.played), *sorted(self.chosen.items())]
        return (
            list(self.table.chance.drawn.items()),
            [(player, call.move, call.arguments, call.rationale, call.defaulted) for player, call in calls],
            list(map(str, self.table.totals.values())),
            self._stops,
        )

    def outcomes(self) -> list[Outcome]:
        table = self.table
        return [
            Outcome(
                float(total),
                role=table.roles.get(player, "player"),
                details={"alias": player},
                team=table.teams.get(player),
            )
            for player, total in table.totals.items()
        ]

    def score_so_far(self, seat: int) -> float:
        return float(self.table.totals[ALIASES[seat]])

    def reseed(self, seed: int) -> None:
        self.table.chance.reseed(seed)

    def sides(self) -> list[str]:
        return [self.table.teams[player] for player in self.table.players]

    def progress(self) -> float:
        return (self._stops - 1) / self._setup.most_stops(self._rules) if self.ask else 1.0

    def owes_move(self, seat: int) -> bool:
        return ALIASES[seat] not in self.chosen

    def sample_call(self, seat: int, rng: Random) -> tuple[str, dict[str, Any]]:
        assert self.ask is not None
        call = sample_call(self.ask.offers[ALIASES[seat]], rng.randrange)
        words = f"Words number {rng.randrange(100)}."
        arguments = {name: words if value == "" else value for name, value in call.arguments.items()}
        return call.move, arguments | {"rationale": rng.choice(["", f"Reason number {rng.randrange(100)}."])}

    def _resolve(self, ask: Ask) -> dict[str, Call]:
        chosen, self.chosen = self.chosen, {}
        table, calls = self.table, {}
        for player in ask.offers:
            calls[player] = table.last_calls[player] = call = chosen.get(player) or self._default(player, ask)
            audience = EVERYONE if ask.seen_by == EVERYONE else table.audience([*ask.seen_by, player])
            self.played.append((player, call, audience))
            self._record(player, call, audience)
        return calls

    def _default(self, player: str, ask: Ask) -> Call:
        """Draw a move at random, so that in no game does failing to answer amount to a good strategy."""
        draws = count()
        call = sample_call(
            ask.offers[player],
            lambda n: derive_seed(self._seed, "default", player, self._stops, next(draws)) % n,
        )
        call.defaulted = True
        return call

    def _record(self, player: str, call: Call, audience: Audience) -> None:
        table, log = self.table, self.table.log
        seat, now = ALIASES.index(player), table.round
        if call.defaulted:
            table.announce("default", f"{player} gave no answer, so the referee chose for it.", to=[player])
        if call.rationale:
            log.append(Reasoned(now, (player,), seat, player, call.rationale))
        speech = self._setup.moves[call.move].speech
        if not speech or len(speech) < len(call.arguments):
            plain = {**call.arguments}
            for name in speech:
                del plain[name]
            log.append(Moved(now, audience, seat, player, call.move, Facts(plain)))
        for name in speech:
            if text := call.arguments[name]:
                log.append(Said(now, audience, seat, player, text))

    def _hand_over(self) -> None:
        news = self.table.log[self._handed_over :]
        self._handed_over += len(news)
        self.events += news
        for event in news:
            if isinstance(event, Entry):
                line = f"{event.shown}\n"
                for player in self.table.players if event.audience == EVERYONE else event.audience:
                    seen = self._seen[player]
                    seen.entries.append(event)
                    seen.recap += line


@cache
def _stop(players: tuple[str, ...], round: int) -> Stop:
    return Stop(tuple(map(ALIASES.index, players)), f"round {round}" if round else "opening")
