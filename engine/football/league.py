"""The state of a football world. The rules are functions over it; world.py adds the clock."""

from typing import Any, NamedTuple, TypeVar

import numpy as np
from pydantic import Field

from arena.engine.football import constants as c
from arena.engine.football.arithmetic import Luck
from arena.engine.football.club import Club, Offer
from arena.engine.football.edition import Edition, Mechanic
from arena.engine.football.events import SeatEvent
from arena.engine.football.players import ACADEMY, Players
from arena.engine.football.season import Results
from arena.engine.streams import Ints
from arena.engine.world import Options, World

MechanicT = TypeVar("MechanicT", bound=Mechanic)

_DERIVED = (
    "events", "privileged", "options", "luck", "register", "_seat_events", "edition", "constants",
    "mechanics", "_mechanics_by_kind",
)  # fmt: skip


class FootballOptions(Options):
    seasons: int = Field(default=20, ge=1, le=c.MOST_SEASONS, description="Seasons in a match.")
    revivals: int = Field(
        default=3, ge=0, le=c.MOST_SEASONS, description="Second chances after a sacking or insolvency."
    )


class Register(NamedTuple):
    """The public columns that a seat can change, as they stood when the stop began.

    A seat reads other clubs' players from here, so it can't tell who has acted before it.
    """

    place: Ints
    until: Ints
    listed_at: Ints


class Transfer(NamedTuple):
    season: int
    player_id: int
    name: str
    seller: str
    buyer: str
    fee: int
    value: int


class League(World):
    players: Players
    register: Register
    # By foreign club, in percent of market value.
    markups: list[int]
    youth_markups: list[int]

    def __init__(self, seed: int, options: FootballOptions, edition: Edition) -> None:
        super().__init__()
        self.edition = edition
        # A mechanic may put others in force as the world changes.
        self.constants = edition.constants
        self.options = options
        self.luck = Luck(seed)
        self.season = 1
        self.day = 0
        self.price_index = c.INDEX_BASE
        self.stop_kind = ""
        self.awake: tuple[int, ...] = ()
        # Seats that something has happened to, to be woken today even if no stop is due.
        self.alerted: set[int] = set()
        self.clubs = [Club(seat) for seat in range(c.CLUBS)]
        self.results = Results.unplayed(self.luck, self.season)
        # Offers that a follow-up stop must answer. Fresh bids stay with their club until the stop ends.
        self.offers: list[Offer] = []
        # What the row's club has paid the column's above market values, net.
        self.favours = np.zeros((c.CLUBS, c.CLUBS), dtype=np.int64)
        # The market value that has passed between two clubs, either way.
        self.traded = np.zeros((c.CLUBS, c.CLUBS), dtype=np.int64)
        self.transfers: list[Transfer] = []
        self._seat_events: list[SeatEvent] = []
        self.mechanics = [mechanic(self) for mechanic in edition.mechanics]
        self._mechanics_by_kind: dict[type, Any] = {
            kind: each for each in reversed(self.mechanics) for kind in type(each).__mro__
        }

    def state(self) -> object:
        state = {name: value for name, value in vars(self).items() if name not in _DERIVED}
        state |= {type(mechanic).__name__: vars(mechanic) for mechanic in self.mechanics}
        return state | {"seed": self.luck.seed, "options": self.options.model_dump()}

    def mechanic(self, kind: type[MechanicT]) -> MechanicT:
        mechanic: MechanicT = self._mechanics_by_kind[kind]
        return mechanic

    @property
    def today(self) -> int:
        return (self.season - 1) * c.YEAR + self.day

    @property
    def drafting(self) -> bool:
        return self.stop_kind == "draft"

    @property
    def window_open(self) -> bool:
        return self.stop_kind in self.constants.window_stops

    @property
    def rounds_left(self) -> int:
        """How many rounds of this window come after the open stop."""
        rounds = self.constants.window_rounds
        return max(rounds.values()) - rounds[self.stop_kind] if self.stop_kind in rounds else 0

    def objection(self, row: int) -> str | None:
        """Return why a player can't be sold, released or given a new contract now, if anything forbids it."""
        return next(filter(None, (mechanic.objection(self, row) for mechanic in self.mechanics)), None)

    def inflated(self, amount: int) -> int:
        """Return a sum at first-season prices in today's."""
        return amount * self.price_index // c.INDEX_BASE

    def deflated(self, amount: int) -> int:
        """Return a sum at today's prices in the first season's."""
        return amount * c.INDEX_BASE // self.price_index

    def squad(self, seat: int) -> Ints:
        """Return the rows of a seat's senior players. During the draft, those of its picks."""
        if self.drafting:
            return np.array([self.players.row_of[pick] for pick in self.clubs[seat].picks], dtype=np.int64)
        return self.players.at(seat)

    def wage_bill(self, seat: int) -> int:
        return sum(self.players.wage[self.squad(seat)].tolist())

    def squad_value(self, seat: int) -> int:
        """Return the squad's value for the score, which no late purchase or promotion can lift at once."""
        players = self.players
        rows = np.concatenate([self.squad(seat), players.at(ACADEMY + seat)])
        is_new = players.joined[rows] >= max(self.today - self.day, 1)
        return int((players.value[rows] * np.where(is_new, c.QUICK_RESALE_BID, 100)).sum()) // 100

    def tell(self, seat: int, message: str) -> None:
        """Put a message in a seat's inbox."""
        club = self.clubs[seat]
        club.inbox.append((self.today, message))
        del club.inbox[: -c.MESSAGES_REMEMBERED]
        club.unread = min(club.unread + 1, c.MESSAGES_REMEMBERED)

    def record(self, event: type[SeatEvent], seat: int, **facts: Any) -> None:
        self._seat_events.append(event(season=self.season, day=self.today, seat=seat, **facts))

    def publish_events(self) -> None:
        """Move the seats' events to the record in seat order, whichever seat acted first."""
        self.events += sorted(self._seat_events, key=lambda event: (event.day, event.seat))
        self._seat_events.clear()
