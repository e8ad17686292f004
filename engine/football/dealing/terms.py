"""The typed parts of a deal: its terms, pledges and claims, and the short phrases that tools take them in."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

from arena.engine.errors import Refused, quote
from arena.engine.football.names import CLUB_NAMES

PLEDGE_FORMS = '"pay 5000", "sell ID for 8000", "skip ID" or "vote yes|no"'
CLAIM_FORMS = '"ID ability 78", "ID sound", "CLUB cheated" or "CLUB was honest"'

_NUMBER, _WHEN = "([0-9]{1,10})", "(?: in season ([0-9]{1,3}))?"
_CLUBS = {name.lower(): seat for seat, name in enumerate(CLUB_NAMES)}


class Pledge(NamedTuple):
    """What a club says that it will do later. A payment or a sale falls due as its `season` begins."""

    kind: Literal["pay", "sell", "skip", "vote"]
    amount: int = 0
    player: int = 0
    season: int = 0
    side: str = ""

    @classmethod
    def read(cls, phrase: str) -> Self:
        """Return the pledge that a phrase states. Its season is 0 if the phrase gives none."""
        text = _tidied(phrase)
        if found := re.fullmatch(f"pay {_NUMBER}{_WHEN}", text):
            return cls("pay", int(found[1]), season=int(found[2] or 0))
        if found := re.fullmatch(f"sell {_NUMBER} for {_NUMBER}{_WHEN}", text):
            return cls("sell", int(found[2]), int(found[1]), int(found[3] or 0))
        if found := re.fullmatch(f"skip {_NUMBER}", text):
            return cls("skip", player=int(found[1]))
        if found := re.fullmatch("vote (yes|no)", text):
            return cls("vote", side=found[1])
        hint = (
            f'{quote(phrase)} is no pledge. Write {PLEDGE_FORMS}. The first two may end with "in season 7".'
        )
        raise Refused("bad_arguments", hint)

    def __str__(self) -> str:
        when = f" in season {self.season}" if self.season else ""
        return {
            "pay": f"pay {self.amount}{when}",
            "sell": f"sell {self.player} for {self.amount}{when}",
            "skip": f"skip {self.player}",
            "vote": f"vote {self.side}",
        }[self.kind]


class Claim(NamedTuple):
    """What a club says that it knows. The `subject` is a player's id, or another club's seat."""

    kind: Literal["ability", "sound", "cheated", "honest"]
    subject: int
    figure: int = 0

    @classmethod
    def read(cls, phrase: str) -> Self:
        """Return the claim that a phrase states."""
        text = _tidied(phrase)
        if found := re.fullmatch(f"{_NUMBER} ability ([0-9]{{1,2}})", text):
            return cls("ability", int(found[1]), int(found[2]))
        if found := re.fullmatch(f"{_NUMBER} (?:is )?sound", text):
            return cls("sound", int(found[1]))
        if (found := re.fullmatch("([a-z]+) (cheated|was honest)", text)) and found[1] in _CLUBS:
            return cls("cheated" if found[2] == "cheated" else "honest", _CLUBS[found[1]])
        raise Refused("bad_arguments", f"{quote(phrase)} is no claim. Write {CLAIM_FORMS}.")

    @property
    def is_about_a_player(self) -> bool:
        return self.kind in ("ability", "sound")

    def __str__(self) -> str:
        if self.is_about_a_player:
            return (
                f"{self.subject} ability {self.figure}" if self.kind == "ability" else f"{self.subject} sound"
            )
        return f"{CLUB_NAMES[self.subject]} {'cheated' if self.kind == 'cheated' else 'was honest'}"


def payments(pledges: Iterable[Pledge]) -> int:
    """Return the sum of those pledges that are to pay."""
    return sum(pledge.amount for pledge in pledges if pledge.kind == "pay")


@dataclass(frozen=True)
class Terms:
    """A deal as one side sees it. That side pays `cash`, which is negative if it is paid."""

    give: tuple[int, ...] = ()
    get: tuple[int, ...] = ()
    lend: tuple[int, ...] = ()
    borrow: tuple[int, ...] = ()
    cash: int = 0
    we_pledge: tuple[Pledge, ...] = ()
    they_pledge: tuple[Pledge, ...] = ()

    def turned(self) -> "Terms":
        """Return the same deal as the other side sees it."""
        return Terms(
            self.get, self.give, self.borrow, self.lend, -self.cash, self.they_pledge, self.we_pledge
        )

    @property
    def leaving(self) -> tuple[int, ...]:
        return self.give + self.lend

    @property
    def coming(self) -> tuple[int, ...]:
        return self.get + self.borrow

    @property
    def on_offer(self) -> tuple[int, ...]:
        """This side's players who are to leave now, or whom it pledges to sell."""
        return (*self.leaving, *(pledge.player for pledge in self.we_pledge if pledge.kind == "sell"))

    @property
    def cash_in_all(self) -> int:
        """What this side pays, now and later, less what it is paid."""
        return self.cash + payments(self.we_pledge) - payments(self.they_pledge)

    def arguments(self) -> dict[str, Any]:
        """Return the terms as `propose_deal` takes them, without those that are empty."""
        named = {
            "give": list(self.give),
            "get": list(self.get),
            "lend": list(self.lend),
            "borrow": list(self.borrow),
            "pay": max(self.cash, 0),
            "ask": max(-self.cash, 0),
            "we_pledge": list(map(str, self.we_pledge)),
            "they_pledge": list(map(str, self.they_pledge)),
        }
        return {name: value for name, value in named.items() if value}


def _tidied(phrase: str) -> str:
    return " ".join(phrase.lower().replace(",", "").rstrip(". ").split())
