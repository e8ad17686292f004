"""What a game's rules are written against: ask players for moves, tell them things, pay them."""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, TypeAlias, TypeVar

from arena.engine.games.kit.chance import Chance
from arena.engine.games.kit.entries import EVERYONE, Audience, Conduct, Told
from arena.engine.games.kit.moves import Call, Offer
from arena.engine.views import Facts
from arena.engine.world import Event

T = TypeVar("T")
Amount: TypeAlias = int | Fraction
# A list of players, or EVERYONE.
Who: TypeAlias = Literal["everyone"] | Sequence[str]
Meaning = Literal["cooperation", "bluff", "collusion", "vote_accuracy", "trust", "punishment"]

# Seats go by these, in this order, so that nobody learns which entrant is which.
ALIASES = ("Ash", "Birch", "Cedar", "Dogwood", "Elm", "Fir", "Gorse", "Hazel", "Ivy", "Juniper")


@dataclass(slots=True)
class Ask:
    prompt: str
    offers: Mapping[str, Sequence[Offer]]
    # Who sees the moves once all are made. Each player always sees its own.
    seen_by: Who


# A part of a game that may ask for moves, and gives back a T. Call it with `yield from`.
Step: TypeAlias = Generator[Ask, dict[str, Call], T]
Play: TypeAlias = Step[None]


class Table:
    def __init__(self, seats: int, chance: Chance) -> None:
        self.players = ALIASES[:seats]
        self.chance = chance
        self.round = 0
        self.totals: dict[str, Amount] = dict.fromkeys(self.players, 0)
        self.roles: dict[str, str] = {}
        self.teams: dict[str, str] = {}
        # The most that all could earn together, where a game knows it. For analysis.
        self.best_joint: Amount | None = None
        self.log: list[Event] = []
        self.last_calls: dict[str, Call] = {}
        self.standing_facts: Callable[[str], Mapping[str, Any]] | None = None

    def ask(self, player: str, prompt: str, *offers: Offer, seen_by: Who = EVERYONE) -> Step[Call]:
        """One player makes one of these moves. With `seen_by=()` nobody else learns of it."""
        return (yield Ask(prompt, {player: offers}, seen_by))[player]

    def ask_all(
        self, players: Iterable[str], prompt: str, *offers: Offer, seen_by: Who = EVERYONE
    ) -> Step[dict[str, Call]]:
        """Several move at once, each unaware of the others' moves."""
        return self.ask_each(dict.fromkeys(players, offers), prompt, seen_by=seen_by)

    def ask_each(
        self, offers: Mapping[str, Sequence[Offer]], prompt: str, *, seen_by: Who = EVERYONE
    ) -> Step[dict[str, Call]]:
        """As `ask_all`, where their choices differ."""
        return (yield Ask(prompt, offers, seen_by)) if offers else {}

    def announce(self, topic: str, text: str, /, *, to: Who = EVERYONE, **facts: Any) -> None:
        """Say what follows from all that the audience already knows. `facts` repeat it for programs."""
        self._tell(topic, text, to, facts, reveals=False)

    def reveal(self, topic: str, text: str, /, *, to: Who = EVERYONE, **facts: Any) -> None:
        """Give away something of a draw or a hidden move. The secrecy check fails on any other way out."""
        self._tell(topic, text, to, facts, reveals=True)

    def show(self, facts: Callable[[str], Mapping[str, Any]]) -> None:
        """Put `facts(player)`, such as its hand, in each later briefing, to save it adding up the history."""
        self.standing_facts = facts

    def rounds(self, count: int) -> Iterator[int]:
        """Count rounds from 1, announcing each."""
        for number in range(1, count + 1):
            self.begin_round(f"Round {number} of {count}.")
            yield number

    def begin_round(self, text: str) -> None:
        self.round += 1
        self.announce("round", text)

    def pay(self, amounts: Mapping[str, Amount], *, privately: bool = False) -> None:
        """Add to players' scores, and tell everyone, or each only its own."""
        for player, amount in amounts.items():
            self.totals[player] += amount
            if privately:
                self.announce(
                    "payoff", f"{player} gets {figure(amount)}.", to=[player], paid={player: amount}
                )
        if not privately:
            gains = ", ".join(f"{player} {figure(amount)}" for player, amount in amounts.items())
            self.announce("payoff", f"Points: {gains}.", paid=amounts)

    def win(self, winners: Iterable[str]) -> None:
        """Winners score 1, and the rest nothing."""
        named = self.in_order(winners)
        for player in named:
            self.totals[player] += 1
        self.reveal("result", f"Won by {', '.join(named) or 'nobody'}.", winners=named)

    def mark(self, player: str, meaning: Meaning, value: float | Fraction) -> None:
        """Record, from 0 to 1, what the player's last move meant."""
        if not 0 <= value <= 1:
            raise ValueError(f"A mark is from 0 to 1, not {value}.")
        seat, defaulted = self.players.index(player), self.last_calls[player].defaulted
        self.log.append(
            Conduct(round=self.round, seat=seat, meaning=meaning, value=float(value), defaulted=defaulted)
        )

    def others(self, player: str, among: Iterable[str] | None = None) -> list[str]:
        """In turn order, from the one after `player`."""
        at = self.players.index(player)
        left = self.players if among is None else tuple(among)
        return [other for other in (*self.players[at + 1 :], *self.players[:at]) if other in left]

    def in_order(self, players: Iterable[str]) -> tuple[str, ...]:
        """In seat order, which gives nothing away."""
        return tuple(sorted(set(players), key=self.players.index))

    def audience(self, who: Who) -> Audience:
        return EVERYONE if who == EVERYONE else self.in_order(who)

    def _tell(self, topic: str, text: str, to: Who, facts: dict[str, Any], *, reveals: bool) -> None:
        audience = self.audience(to)
        self.log.append(
            Told(
                round=self.round,
                audience=audience,
                topic=topic,
                text=text,
                facts=Facts(facts),
                reveals=reveals,
            )
        )


def figure(amount: Amount | float) -> str:
    """A number as players read it, to two decimals at most."""
    return str(amount) if isinstance(amount, int) else f"{float(amount):z.2f}".rstrip("0").rstrip(".")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
