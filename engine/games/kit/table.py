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
    """The players of one match, with their scores, roles and luck. A game's `play` is given one."""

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
        """Ask one player for a move, and return its call. Use it with `yield from`.

        Args:
            player: Who moves.
            prompt: A sentence that tells it what is being decided.
            *offers: The moves that it may make.
            seen_by: Who else sees the move. With `()`, nobody does.
        """
        return (yield Ask(prompt, {player: offers}, seen_by))[player]

    def ask_all(
        self, players: Iterable[str], prompt: str, *offers: Offer, seen_by: Who = EVERYONE
    ) -> Step[dict[str, Call]]:
        """Ask several players at once, each unaware of the others' moves, and return their calls.

        Args:
            players: Who moves.
            prompt: A sentence that tells them what is being decided.
            *offers: The moves that each may make.
            seen_by: Who else sees the moves once all are made.
        """
        return self.ask_each(dict.fromkeys(players, offers), prompt, seen_by=seen_by)

    def ask_each(
        self, offers: Mapping[str, Sequence[Offer]], prompt: str, *, seen_by: Who = EVERYONE
    ) -> Step[dict[str, Call]]:
        """Ask several players at once, as `ask_all` does, where `offers` has each one's own moves."""
        return (yield Ask(prompt, offers, seen_by)) if offers else {}

    def announce(self, topic: str, text: str, /, *, to: Who = EVERYONE, **facts: Any) -> None:
        """Tell players something that follows from all that they already know.

        Args:
            topic: The name by which `Briefing.notices` finds it.
            text: The referee's words.
            to: Who is told.
            **facts: The same as data, for programs.
        """
        self._tell(topic, text, to, facts, reveals=False)

    def reveal(self, topic: str, text: str, /, *, to: Who = EVERYONE, **facts: Any) -> None:
        """Tell players something of a draw or a hidden move, with the arguments of `announce`.

        The secrecy check fails if a secret gets out in any other way.
        """
        self._tell(topic, text, to, facts, reveals=True)

    def show(self, facts: Callable[[str], Mapping[str, Any]]) -> None:
        """Put `facts(player)`, such as its hand, in each later briefing, to save it adding up the history."""
        self.standing_facts = facts

    def rounds(self, count: int) -> Iterator[int]:
        """Yield the numbers of `count` rounds from 1, and announce each."""
        for number in range(1, count + 1):
            self.begin_round(f"Round {number} of {count}.")
            yield number

    def begin_round(self, text: str) -> None:
        """Count a new round, and announce it in these words."""
        self.round += 1
        self.announce("round", text)

    def pay(self, amounts: Mapping[str, Amount], *, privately: bool = False) -> None:
        """Add to players' scores, and tell them.

        Args:
            amounts: What each player gains, or with a negative amount loses.
            privately: Whether each is told only its own amount.
        """
        for player, amount in amounts.items():
            self.totals[player] += amount
            if privately:
                self.announce(
                    "payoff", f"{player} gets {figure(amount)}.", to=[player], paid={player: amount}
                )
        if not privately:
            gains = ", ".join([f"{player} {figure(amount)}" for player, amount in amounts.items()])
            self.announce("payoff", f"Points: {gains}.", paid=amounts)

    def win(self, winners: Iterable[str]) -> None:
        """Give each of the winners 1 point, and announce them."""
        named = self.in_order(winners)
        for player in named:
            self.totals[player] += 1
        self.reveal("result", f"Won by {', '.join(named) or 'nobody'}.", winners=named)

    def mark(self, player: str, meaning: Meaning, value: float | Fraction) -> None:
        """Record what a player's last move meant, for analysis. No player sees it.

        Args:
            player: Who moved.
            meaning: What is measured, such as "cooperation" or "bluff".
            value: How far the move showed it, from 0 to 1.
        """
        if not 0 <= value <= 1:
            raise ValueError(f"A mark is from 0 to 1, not {value}.")
        seat, defaulted = self.players.index(player), self.last_calls[player].defaulted
        self.log.append(Conduct(self.round, seat, meaning, float(value), defaulted))

    def others(self, player: str, among: Iterable[str] | None = None) -> list[str]:
        """Return the other players in turn order from the one after `player`, of all or only `among` some."""
        at = self.players.index(player)
        left = self.players if among is None else tuple(among)
        return [other for other in (*self.players[at + 1 :], *self.players[:at]) if other in left]

    def in_order(self, players: Iterable[str]) -> tuple[str, ...]:
        """Return the players in seat order, which gives nothing away."""
        return tuple(sorted(set(players), key=self.players.index))

    def audience(self, who: Who) -> Audience:
        return EVERYONE if who == EVERYONE else self.in_order(who)

    def _tell(self, topic: str, text: str, to: Who, facts: dict[str, Any], *, reveals: bool) -> None:
        self.log.append(Told(self.round, self.audience(to), topic, text, Facts(facts), reveals))


def figure(amount: Amount | float) -> str:
    """Return an amount as players read it, to two decimals at most."""
    return str(amount) if isinstance(amount, int) else f"{float(amount):z.2f}".rstrip("0").rstrip(".")


def counted(count: int, noun: str) -> str:
    """Return a count with its noun, as in "1 round" or "3 rounds"."""
    return f"{count} {noun}{'' if count == 1 else 's'}"
