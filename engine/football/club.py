"""One club's affairs. During a stop only its own seat reads or writes them."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from arena.engine.football import constants as c
from arena.engine.hashing import added

Account: TypeAlias = Literal[
    "broadcast", "gate", "sponsor", "prizes", "sales", "owners",
    "wages", "operations", "upkeep", "youth", "fees", "severance", "building", "interest",
]  # fmt: skip
REVENUE: tuple[Account, ...] = ("broadcast", "gate", "sponsor", "prizes")


class Tactics(NamedTuple):
    formation: str = "4-4-2"
    style: str = "balanced"
    pressing: str = "medium"
    intent: str = "balanced"

    def __str__(self) -> str:
        return f"{self.formation}, {self.style} style, {self.pressing} pressing, {self.intent} intent"


class Sponsor(NamedTuple):
    offer_id: int
    yearly: int
    per_win: int
    until: int


class Instalment(NamedTuple):
    due: int
    amount: int


class Works(NamedTuple):
    ready: int
    # At first-season prices, like every facility's worth.
    cost: int


class BidRule(NamedTuple):
    order: str
    percent: int
    player_id: int | None
    position: str | None


class SeasonRecord(NamedTuple):
    season: int
    champion: str
    position: int
    target: int
    points: int
    cash: int
    net_worth: int
    squad_value: int


class Wealth(NamedTuple):
    """A club's net worth and squad value at a season's end, at first-season prices."""

    net_worth: int
    squad_value: int


class Exit(NamedTuple):
    status: str
    season: int
    day: int


@dataclass
class Offer:
    """A bid for a player, or terms put to a free agent. The buyer and seller are places."""

    player: int
    buyer: int
    seller: int
    fee: int
    wage: int = 0
    years: int = c.USUAL_CONTRACT
    instalments: int = 1
    # Whose move it is, and the id from that seat's own counter, which says nothing of anybody else.
    waiting_on: int | None = None
    id: int = 0
    countered: bool = False
    # Written by the seat that is waited on, and read by nobody else until the stop ends.
    answer: str | None = None
    counter_fee: int = 0
    # How often the buyer has answered a counter with a new bid.
    rebids: int = added(0)
    # In percent, as it stood when the bid was made.
    interest: int = added(c.INSTALMENT_INTEREST)

    @property
    def down_payment(self) -> int:
        return self.fee - self.later_share * (self.instalments - 1)

    @property
    def later_share(self) -> int:
        return self.fee // self.instalments

    @property
    def later_payment(self) -> int:
        return self.later_share * (100 + self.interest * (self.instalments - 1)) // 100

    @property
    def credit(self) -> int:
        return self.later_payment * (self.instalments - 1)


@dataclass
class Ledger:
    """A club's cash, which moves only by an entry: it is the opening plus this year's entries."""

    opening: int = 0
    cash: int = 0
    year: dict[Account, int] = field(default_factory=dict)
    last_year: dict[Account, int] = field(default_factory=dict)

    def post(self, account: Account, amount: int) -> None:
        self.cash += amount
        self.year[account] = self.year.get(account, 0) + amount

    def close_year(self) -> None:
        self.opening, self.last_year, self.year = self.cash, self.year, {}


@dataclass
class Career:
    """What the seat's score is made of. It stops changing once the seat is out."""

    opening_worth: int = 0
    honours: int = 0
    titles: int = 0
    bail_outs: int = 0
    revivals_used: int = 0
    last_revived: int = 0
    wealth: list[Wealth] = field(default_factory=list)
    exit: Exit | None = None


@dataclass
class Club:
    seat: int
    picks: list[int] = field(default_factory=list)
    lineup: list[int] = field(default_factory=list)
    tactics: Tactics = field(default_factory=Tactics)

    ledger: Ledger = field(default_factory=Ledger)
    revenue: int = c.OPENING_REVENUE
    instalments: list[Instalment] = field(default_factory=list)
    fans: int = c.OPENING_FANS
    attendance: int = 0
    ticket_price: int = 100
    youth_budget: int = c.YOUTH_BUDGET_DEFAULT
    # What was really paid in since the last intake, at first-season prices.
    youth_fund: int = 0
    sponsor: Sponsor | None = None
    sponsor_offers: list[Sponsor] = field(default_factory=list)
    levels: dict[str, int] = field(default_factory=lambda: dict.fromkeys(c.UPGRADE_COST, 1))
    works: dict[str, Works] = field(default_factory=dict)
    built: int = 0

    bids: list[Offer] = field(default_factory=list)
    bid_rules: list[BidRule] = field(default_factory=list)
    offers_seen: int = 0
    # What each foreign club adds to its prices for this buyer, in percent.
    friction: list[int] = field(default_factory=lambda: [0] * c.FOREIGN_CLUBS)

    confidence: int = c.OPENING_CONFIDENCE
    target: int = c.LOWEST_TARGET
    days_in_debt: int = 0
    career: Career = field(default_factory=Career)
    history: list[SeasonRecord] = field(default_factory=list)

    inbox: list[tuple[int, str]] = field(default_factory=list)
    unread: int = 0
    actions: list[str] = field(default_factory=list)
    # Cash that the owners hold back. It can't be spent, but it counts in net worth.
    reserve: int = added(0)

    @property
    def cash(self) -> int:
        return self.ledger.cash

    @property
    def owed(self) -> int:
        return sum(instalment.amount for instalment in self.instalments)

    def next_offer_id(self) -> int:
        self.offers_seen += 1
        return self.offers_seen
