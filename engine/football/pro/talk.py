"""Managers write to each other. A message binds nobody, and waits for its reader's next stop."""

from random import Random
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from arena.engine.errors import Refused
from arena.engine.football import constants as c
from arena.engine.football.edition import Mechanic
from arena.engine.football.events import MessageEvent
from arena.engine.football.league import FootballOptions, League
from arena.engine.football.names import CLUB_NAMES
from arena.engine.football.parts import named
from arena.engine.football.players import is_league_club
from arena.engine.football.pro import constants as pro
from arena.engine.football.tools import trading
from arena.engine.football.tools.common import ClubName, Id, Money, Years, done, negotiation, place_of
from arena.engine.speech import quoted, spoken
from arena.engine.tools import tool
from arena.engine.views import Done, View
from arena.engine.views.sentences import sentence


class ProOptions(FootballOptions):
    talk: bool = Field(default=True, description="Whether managers may write to each other.")


class Letter(NamedTuple):
    sender: int
    reader: int
    # The player, if it came with a bid or an answer.
    about: str
    text: str

    def __str__(self) -> str:
        about = f", about {self.about}" if self.about else ""
        return f"{CLUB_NAMES[self.sender]}'s manager says{about}: {quoted(self.text)}"


@tool(budget="message")
def send_message(league: League, seat: int, *, club: ClubName, message: str) -> Done:
    """Write to another league club's manager."""
    reader, text = place_of(club), heard(message)
    if not talk_is_on(league):
        raise Refused("no_talk", "Managers can't write to each other in this match.")
    if reader == seat or not is_league_club(reader):
        raise Refused("no_reader", "Only the managers of other league clubs read messages.")
    if not text:
        raise Refused("no_words", "The message is empty. Give some words.")
    league.mechanic(Talk).unsent[seat].append(Letter(seat, reader, "", text))
    return done(league, seat, f"Wrote to {club}")


@negotiation
def make_transfer_offer(
    league: League,
    seat: int,
    *,
    player_id: Id,
    fee: Money,
    years: Years | None = None,
    instalments: Annotated[int, Field(ge=1, le=c.MOST_INSTALMENTS)] = 1,
    message: str = "",
) -> View:
    """Make a sealed bid for another club's player while the window is open."""
    text = heard(message)
    terms = {"player_id": player_id, "fee": fee, "years": years, "instalments": instalments}
    reply = trading.make_transfer_offer.handler(league, seat, **terms)
    row = league.players.row_of[player_id]
    return _with_words(league, seat, int(league.register.place[row]), row, text, reply)


@negotiation
def respond_to_offer(
    league: League,
    seat: int,
    *,
    offer_id: Id,
    action: Literal["accept", "reject", "counter"],
    fee: Annotated[Money | None, "for a counter"] = None,
    message: str = "",
) -> View:
    """Answer a bid, a counter or a sponsor. Reject also withdraws a bid made at this stop."""
    text, own = heard(message), [bid.player for bid in league.clubs[seat].bids if bid.id == offer_id]
    reply = trading.respond_to_offer.handler(league, seat, offer_id=offer_id, action=action, fee=fee)
    for player in own:
        league.mechanic(Talk).withdraw(league, seat, league.players.row_of[player])
    for offer in league.offers:
        if offer.waiting_on == seat and offer.id == offer_id:
            other = offer.seller if offer.buyer == seat else offer.buyer
            return _with_words(league, seat, other, league.players.row_of[offer.player], text, reply)
    return reply


class Talk(Mechanic):
    tools = (make_transfer_offer, respond_to_offer, send_message)

    def __init__(self, league: League) -> None:
        # By sender, and by reader.
        self.unsent: list[list[Letter]] = [[] for _ in range(c.CLUBS)]
        self.unread: list[list[Letter]] = [[] for _ in range(c.CLUBS)]

    def close_stop(self, league: League) -> None:
        for seat in league.awake:
            self.unread[seat] = []
        for seat in league.awake:
            for letter in self.unsent[seat]:
                self.deliver(league, letter)
            self.unsent[seat] = []

    def withdraw(self, league: League, seat: int, row: int) -> None:
        """Take back the words that went with a bid for this player, now that the bid is withdrawn."""
        _unsay(league, seat, row)

    def sample_calls(self, league: League, seat: int, rng: Random) -> list[tuple[str, dict[str, Any]]]:
        return [("send_message", {"club": rng.choice(CLUB_NAMES), "message": 'Sell me "him"'})]

    def alter_secrets(self, league: League, seat: int, rng: Random) -> None:
        rival = (seat + 1) % c.CLUBS
        self.unsent[rival].append(Letter(rival, seat, "", "Not sent yet"))
        self.unread[rival].append(Letter((seat + 2) % c.CLUBS, rival, "", "For another's eyes"))

    def deliver(self, league: League, letter: Letter) -> None:
        waiting = self.unread[letter.reader]
        waiting.append(letter)
        if len(theirs := [each for each in waiting if each.sender == letter.sender]) > pro.MESSAGES_KEPT:
            waiting.remove(theirs[0])
        league.record(MessageEvent, letter.sender, to=letter.reader, about=letter.about, text=letter.text)


def talk_is_on(league: League) -> bool:
    return isinstance(league.options, ProOptions) and league.options.talk


def heard(message: str) -> str:
    if len(text := spoken(message)) > pro.LONGEST_MESSAGE:
        raise Refused(
            "too_long", f"A message holds {pro.LONGEST_MESSAGE} characters, and this has {len(text)}."
        )
    return text


def _with_words(league: League, seat: int, reader: int, row: int, text: str, reply: View) -> View:
    """Send words with a bid or an answer, in place of earlier ones on that player. Return the reply."""
    _unsay(league, seat, row)
    if text and not (talk_is_on(league) and is_league_club(reader)):
        return Done(message=sentence("{} Nobody reads the message.", reply["message"]))
    if text:
        about = sentence("{}", named(league.players, row))
        league.mechanic(Talk).unsent[seat].append(Letter(seat, reader, about, text))
    return reply


def _unsay(league: League, seat: int, row: int) -> None:
    unsent, about = league.mechanic(Talk).unsent[seat], league.players.label(row)
    unsent[:] = [letter for letter in unsent if letter.about != about]
