"""What a player gets at each stop: all that it has seen so far, and its legal moves."""

from functools import cached_property, lru_cache

from arena.engine.games.kit.entries import Entry, Moved, Said, Told
from arena.engine.games.kit.moves import Move, Offer
from arena.engine.games.kit.table import figure
from arena.engine.views import Facts, View

_BREAK = "\n"


class Briefing(View, kw_only=False):
    """What a player is shown at a stop: all that it has seen so far, and its legal moves."""

    you: str
    players: tuple[str, ...]
    # The game's options. The text leaves them out, since the rulebook states them.
    rules: Facts
    round: int
    history: tuple[Entry, ...]
    points: float
    facts: Facts
    prompt: str
    offers: tuple[Offer, ...]

    @property
    def others(self) -> tuple[str, ...]:
        """The other players, in seat order."""
        return tuple(player for player in self.players if player != self.you)

    @property
    def role(self) -> str | None:
        """The player's role, if the referee has told it."""
        told = self.notices("role")
        return str(told[-1].facts["role"]) if told else None

    def notices(self, topic: str) -> list[Told]:
        """Return what the referee has told this player on a topic, oldest first."""
        return [entry for entry in self.history if type(entry) is Told and entry.topic == topic]

    def moves(self, move: Move, by: str | None = None) -> list[Moved]:
        """Return each time that this player saw a move made, by anyone or only `by` one player."""
        return [
            entry
            for entry in self.history
            if type(entry) is Moved and entry.move == move.name and by in (None, entry.player)
        ]

    def messages(self) -> list[Said]:
        """Return the messages that this player has heard, its own included."""
        return [entry for entry in self.history if type(entry) is Said]

    def offer(self, move: Move) -> Offer | None:
        """Return the first way in which a move may be played now, or None if it may not be."""
        return next((offer for offer in self.offers if offer.move == move.name), None)

    @cached_property
    def recap(self) -> str:
        """The history as lines of text. A world fills this in, since it keeps them as it goes."""
        return "".join(f"{entry}\n" for entry in self.history)

    def __str__(self) -> str:
        standing = _points(self.points)
        for name, _ in self.facts.items():
            standing += f"{name.replace('_', ' ').capitalize()}: {self.facts.text(name)}\n"
        offers = ""
        for offer in self.offers:
            offers += offer.listed
        recap = self.recap
        return (
            f"You are {self.you}. The players, in turn order: {', '.join(self.players)}.\n\n"
            f"{recap}{recap and _BREAK}{standing}{standing and _BREAK}{self.prompt} Call one of:{offers}"
        )


@lru_cache(256)
def _points(points: float) -> str:
    return f"Your points: {figure(points)}\n" if points else ""
