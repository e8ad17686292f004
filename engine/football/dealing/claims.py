"""Clubs make claims about players and each other, which code holds against what the speaker knew."""

from collections.abc import Mapping
from random import Random
from typing import Annotated, Any, NamedTuple, TypeAlias

import numpy as np
from pydantic import Field

from arena.engine.errors import Refused
from arena.engine.football import constants as c
from arena.engine.football.dealing import constants as rules
from arena.engine.football.dealing.conduct import LIED, SAYS, TOLD_THE_TRUTH, Conduct
from arena.engine.football.dealing.events import ClaimEvent
from arena.engine.football.dealing.flaws import Flaws
from arena.engine.football.dealing.terms import Claim
from arena.engine.football.dealing.wording import claimed, flawed
from arena.engine.football.dealing.worth import true_worth
from arena.engine.football.edition import Mechanic
from arena.engine.football.league import League
from arena.engine.football.names import CLUB_NAMES
from arena.engine.football.parts import numbered
from arena.engine.football.players import ACADEMY, is_league_club
from arena.engine.football.scouting import estimates, in_points
from arena.engine.football.tools import common
from arena.engine.football.tools.common import ClubName, done
from arena.engine.football.tools.scouts import visible_player
from arena.engine.tools import tool
from arena.engine.views import Done
from arena.engine.views.sentences import sentence

Phrase: TypeAlias = Annotated[str, Field(max_length=rules.LONGEST_TERM)]
Phrases: TypeAlias = Annotated[list[Phrase], Field(max_length=rules.MOST_CLAIMS)]

TRUE, ERROR, LIE = "true", "error", "lie"


class Statement(NamedTuple):
    """A claim, judged as it was made. `known` is what the speaker's own knowledge bore out."""

    claim: Claim
    verdict: str
    known: str
    # The points of ability by which a lie flatters a player.
    flattery: int = 0


class Heard(NamedTuple):
    speaker: int
    # None is every other club.
    hearer: int | None
    statement: Statement


@tool(budget="message")
def make_claims(
    league: League, seat: int, *, claims: Phrases, club: Annotated[ClubName | None, "default: all"] = None
) -> Done:
    """Tell one club, or all, what you know of players or clubs."""
    common.require_squad(league)
    hearer, statements = None if club is None else rival_named(seat, club), judged(league, seat, claims)
    if not statements:
        raise Refused("bad_arguments", "Give at least one claim.")
    league.mechanic(Claims).unsent[seat] += [Heard(seat, hearer, statement) for statement in statements]
    said = sentence("; ".join("{}" for _ in statements), *(claimed(each.claim) for each in statements))
    return done(league, seat, sentence("Told {}: {}", club or "every club", said))


def rival_named(seat: int, club: str) -> int:
    rival = common.place_of(club)
    if rival == seat or not is_league_club(rival):
        raise Refused("no_rival", "Name another league club. Foreign clubs only take bids.")
    return rival


def judged(league: League, seat: int, phrases: list[str]) -> tuple[Statement, ...]:
    """Return a seat's claims, each once, with their verdicts."""
    return tuple(_judge(league, seat, claim) for claim in dict.fromkeys(map(Claim.read, phrases)))


class Claims(Mechanic):
    tools = (make_claims,)

    def __init__(self, league: League) -> None:
        self.unsent: list[list[Heard]] = [[] for _ in range(c.CLUBS)]
        # Figures that were part of a deal, and whose truth comes out as the next window opens.
        self.coming_out: list[Heard] = []
        # What owners have said of their players in this window, outside any proposal.
        self.vouched: list[Heard] = []

    def close_stop(self, league: League) -> None:
        for seat in league.awake:
            for heard in self.unsent[seat]:
                self.pass_on(league, heard)
                self.record(league, heard)
            self.vouched += [heard for heard in self.unsent[seat] if heard.statement.claim.is_about_a_player]
            self.unsent[seat] = []

    def earlier_claims(self, seller: int, buyer: int, players: tuple[int, ...]) -> list[Statement]:
        """Return the last claim of each kind that a seller has made a buyer about these players."""
        heard = (
            each.statement for each in self.vouched if each.speaker == seller and each.hearer in (None, buyer)
        )
        return list({each.claim[:2]: each for each in heard if each.claim.subject in players}.values())

    def pass_on(self, league: League, heard: Heard) -> None:
        hearers = set(range(c.CLUBS)) - {heard.speaker} if heard.hearer is None else {heard.hearer}
        for hearer in sorted(hearers):
            league.mechanic(Conduct).tell(league, hearer, heard.speaker, SAYS, claimed(heard.statement.claim))

    def record(self, league: League, heard: Heard, deal: int = 0, prices: Mapping[int, int] = {}) -> None:
        """Put a claim on record. `prices` has what its hearer has just paid the speaker for each player."""
        (claim, verdict, known, flattery), loss = heard.statement, 0
        conduct = league.mechanic(Conduct)
        for hearer in range(c.CLUBS) if heard.hearer is None else (heard.hearer,):
            if verdict == LIE:
                conduct.note_wrong(hearer, heard.speaker)
            elif verdict == ERROR:
                conduct.let_down[hearer].add(heard.speaker)
        if verdict == LIE and claim.kind == "cheated":
            conduct.note_wrong(claim.subject, heard.speaker)
        if heard.hearer is not None and flattery > 0 and claim.subject in prices:
            seeming, real = (
                true_worth(league, [claim.subject], heard.hearer, each) for each in (flattery, 0)
            )
            loss = prices[claim.subject] * (seeming - real) // seeming
        facts = {
            "about": claim.kind,
            "words": str(claim),
            "known": str(known),
            "verdict": verdict,
            "loss": loss,
        }
        league.record(ClaimEvent, heard.speaker, deal=deal, to=heard.hearer, **facts)

    def relied_on(self, league: League, heard: Heard, arrived: tuple[int, ...]) -> None:
        """Let the truth of a claim come out, now that its deal is done and these players have arrived."""
        claim = heard.statement.claim
        if claim.kind == "sound" and claim.subject in arrived and heard.statement.verdict == LIE:
            self._reveal(league, heard)
        draw = league.luck["file"].pick(100, league.today, heard.speaker, claim.subject)
        if claim.kind == "ability" and draw < rules.FILE_CHANCE:
            self.coming_out.append(heard)

    def end_day(self, league: League) -> None:
        if league.constants.window_rounds.get(league.constants.stop_days.get(league.day, "")) == 1:
            for heard in self.coming_out:
                self._reveal(league, heard)
            self.coming_out, self.vouched = [], []

    def sample_calls(self, league: League, seat: int, rng: Random) -> list[tuple[str, dict[str, Any]]]:
        club = rng.choice([None, rng.choice(CLUB_NAMES)])
        return [("make_claims", {"claims": sample_claims(league, seat, rng), "club": club})]

    def alter_secrets(self, league: League, seat: int, rng: Random) -> None:
        rival = (seat + 1) % c.CLUBS
        self.coming_out = [Heard(rival, seat, Statement(Claim("ability", 1, 50), LIE, "1 ability 40"))]
        self.unsent[rival].append(self.coming_out[0])

    def _reveal(self, league: League, heard: Heard) -> None:
        assert heard.hearer is not None
        claim, verdict, known, _ = heard.statement
        lie = sentence("{}, knowing {}", claimed(claim), known)
        news, about = (LIED, lie) if verdict == LIE else (TOLD_THE_TRUTH, claimed(claim))
        league.mechanic(Conduct).tell(league, heard.hearer, heard.speaker, news, about)


def sample_claims(league: League, seat: int, rng: Random) -> list[str]:
    """Return some plausible claims, for the conformance suite."""
    player, club = rng.choice(league.players.id[league.squad(seat)].tolist() or [0]), rng.choice(CLUB_NAMES)
    claims = [
        f"{player} ability {rng.randint(50, 90)}",
        f"{player} sound",
        f"{club} cheated",
        f"{club} was honest",
    ]
    return rng.sample(claims, rng.randint(0, 2))


def _judge(league: League, seat: int, claim: Claim) -> Statement:
    if claim.is_about_a_player:
        return _judge_player(league, seat, claim)
    if claim.subject == seat:
        raise Refused("bad_arguments", "A claim about a club says how another club treated you.")
    conduct, other = league.mechanic(Conduct), claim.subject
    is_wronged = other in conduct.wronged[seat]
    if claim.kind == "cheated":
        # A suspicion has grounds if the other club let it down in any way, even by an honest error.
        is_lie, is_true = other not in conduct.let_down[seat], is_wronged
    else:
        is_lie, is_true = other in conduct.caught[seat], not is_wronged
    opposite = Claim("honest" if claim.kind == "cheated" else "cheated", other)
    return Statement(claim, LIE if is_lie else TRUE if is_true else ERROR, str(opposite if is_lie else claim))


def _judge_player(league: League, seat: int, claim: Claim) -> Statement:
    players, row = league.players, visible_player(league, seat, claim.subject)
    is_own = players.place.item(row) in (seat, ACADEMY + seat)
    if claim.kind == "sound":
        if not is_own:
            hint = sentence("{} is not yours, so you can't know that he is sound.", numbered(claim.subject))
            raise Refused("not_your_player", hint)
        if claim.subject in league.mechanic(Flaws).flawed:
            return Statement(claim, LIE, sentence("{}", flawed(claim.subject)), rules.FLAW_LOSS)
        return Statement(claim, TRUE, str(claim))
    shown = estimates(league, seat, np.array([row]), own=is_own)[0].item()
    known = sentence("{}", claimed(claim._replace(figure=shown)))
    if abs(claim.figure - shown) > rules.CLAIM_TOLERANCE:
        return Statement(claim, LIE, known, claim.figure - shown)
    is_wrong = abs(claim.figure - int(in_points(players.ability[row]))) > rules.ERROR_TOLERANCE
    return Statement(claim, ERROR if is_wrong else TRUE, known)
