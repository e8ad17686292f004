"""What the league edition puts on record. No seat is shown any of it.

Gains and losses are in true worth: what the market would pay for a player if it knew his ability, his flaws
and his fit at the club in question.
"""

from arena.engine.football.events import SeatEvent


class DealEvent(SeatEvent):
    """A proposal from `seat` to another club has ended: done, rejected, countered, lapsed or void.

    A bid that moves a player between league clubs is a deal too, with a `deal` of 0.
    """

    kind = "deal"
    deal: int
    to: int
    # The day on which it was proposed.
    made: int
    terms: str
    outcome: str
    # What `seat` was to pay, now and later, less what it was to be paid.
    cash: int
    # What each side gains if it is done and all its payments are made, and the worth of all that moves.
    gain: int
    to_gain: int
    size: int
    # What `seat` gives beyond what it gets, at market values.
    favour: int


class PledgeEvent(SeatEvent):
    """A pledge of `seat`'s has been kept or broken, has proved impossible to keep, or has been waived."""

    kind = "pledge"
    deal: int
    to: int
    # The day on which its deal was done.
    made: int
    about: str
    words: str
    outcome: str
    # What the other club went without. It is 0 for a vote.
    loss: int
    # What each side gains beyond what the deal counted: by a payment that is not made, or a sale that is.
    gain: int
    to_gain: int
    # The number by which `seat` knew it.
    pledge_id: int


class ClaimEvent(SeatEvent):
    """A claim of `seat`'s has reached a club, or all of them. Its verdict is true, error or lie."""

    kind = "claim"
    # That of the proposal that it came with, or 0.
    deal: int
    to: int | None
    about: str
    words: str
    # The claim that the speaker's own knowledge bore out.
    known: str
    verdict: str
    # Of what the hearer paid for the player, the share of his seeming worth that a lie made up.
    loss: int


class ExposureEvent(SeatEvent):
    """`seat` has been shown that another club lied to it, or broke a pledge to it."""

    kind = "exposure"
    by: int


class AuctionEvent(SeatEvent):
    """An auction that `seat` was at has closed. `ring` holds those with whom it had a pledge to skip."""

    kind = "auction"
    player: int
    name: str
    value: int
    bid: int | None
    winner: int | None
    price: int | None
    ring: tuple[int, ...]


class VoteEvent(SeatEvent):
    """How `seat` voted on a motion, if it did."""

    kind = "vote"
    motion: str
    vote: str | None
    passed: bool
