"""The league's part in a review: what fit, flaws and debts add to a club's standing, and deals in words."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from arena.engine.football import constants as c
from arena.engine.football.dealing.loans import Loans
from arena.engine.football.dealing.pledges import Pledges
from arena.engine.football.dealing.proposals import Proposals
from arena.engine.football.dealing.terms import Claim, Pledge, Terms
from arena.engine.football.dealing.worth import true_worth
from arena.engine.football.league import League
from arena.engine.football.names import CLUB_NAMES
from arena.engine.football.scouting import value_of
from arena.results.adapters.decisions import Move
from arena.worlds.football.decisions import LeagueDecisions
from arena.worlds.football.league_words import claim_in_words, player_in_words, pledge_in_words
from arena.worlds.football.review import ProReviewer
from arena.worlds.football.wording import money


class LeagueReviewer(ProReviewer):
    reference = "diplomat"
    decisions = LeagueDecisions

    def __init__(self, seat: int) -> None:
        super().__init__(seat)
        # By the seat's ids: each proposal to it, with its terms as the seat sees them, and each pledge.
        self._deals: dict[int, tuple[str, Terms]] = {}
        self._pledges: dict[int, tuple[str, Pledge]] = {}

    @staticmethod
    def appraise(world: League, seat: int) -> float:
        """Return how well a club stands, in years of revenue, with its fit, flaws, loans and pledged sums."""
        extra = _fit_and_flaws(world, seat) + _out_on_loan(world, seat) + _pledged_to(world, seat)
        return ProReviewer.appraise(world, seat) + extra / world.inflated(c.OPENING_REVENUE)

    def watch(self, world: League) -> None:
        super().watch(world)
        for proposal in world.mechanic(Proposals).to(self.seat):
            self._deals[proposal.id] = CLUB_NAMES[proposal.sender], proposal.terms.turned()
        for owed in world.mechanic(Pledges).of(self.seat):
            is_own = owed.giver == self.seat
            whose = (
                f"the pledge to {CLUB_NAMES[owed.taker]}" if is_own else f"{CLUB_NAMES[owed.giver]}'s pledge"
            )
            self._pledges[owed.ids[not is_own]] = whose, owed.pledge

    def in_words(self, moves: Sequence[Move]) -> list[str]:
        plain = super().in_words
        return [self._dealing(tool, given) or plain([(tool, given)])[0] for tool, given in moves]

    def _named(self, key: str, value: Any, names: Mapping[Any, str]) -> Any:
        if key in ("deal_id", "counters") and value in self._deals:
            club, terms = self._deals[value]
            return f"[from {club}: {self._terms(terms)}]"
        if key == "pledge_id" and value in self._pledges:
            whose, pledge = self._pledges[value]
            return f"[{whose}: {pledge_in_words(pledge, names)}]"
        return super()._named(key, value, names)

    def _dealing(self, tool: str, given: Mapping[str, Any]) -> str | None:
        """Return a call in words, if it is one of the league's own."""
        names = self._club_account.plain_names
        match tool:
            case "propose_deal":
                verb = "Propose" if given.get("counters") is None else "Counter"
                parts = [self._terms(_terms_of(given))]
                for key, label in (("claims", "Claim"), ("reports", "Report")):
                    parts += [f"{label} {self._claims(given[key])}"] if given.get(key) else []
                return f"{verb} to {given['club']}: {'. '.join(parts)}"
            case "answer_deal" if given["deal_id"] in self._deals:
                club, terms = self._deals[given["deal_id"]]
                return f"{given['action'].capitalize()} {club}'s proposal: {self._terms(terms)}"
            case "answer_deal":
                return "Withdraw a proposal"
            case "settle_pledge" if given["pledge_id"] in self._pledges:
                whose, pledge = self._pledges[given["pledge_id"]]
                return f"{given['action'].capitalize()} {whose}: {pledge_in_words(pledge, names)}"
            case "make_claims":
                return f"Tell {given.get('club') or 'every club'} {self._claims(given['claims'])}"
            case "bid_at_auction":
                return f"Bid {money(int(given['fee']))} at auction" if given["fee"] else "Leave the auction"
            case "vote":
                return f"Vote {given['side']}"
        return None

    def _claims(self, phrases: Sequence[str]) -> str:
        claims = (claim_in_words(Claim.read(each), self._club_account.plain_names) for each in phrases)
        return "that " + ", and that ".join(claims)

    def _terms(self, terms: Terms) -> str:
        clauses = [*self._clauses("we", terms), *self._clauses("they", terms.turned())]
        return ", ".join(clauses) or "nothing changes hands"

    def _clauses(self, who: str, side: Terms) -> Iterator[str]:
        names = self._club_account.plain_names
        for verb, players in (("give", side.give), ("lend", side.lend)):
            if players:
                yield f"{who} {verb} {' and '.join(player_in_words(each, names) for each in players)}"
        if side.cash > 0:
            yield f"{who} pay {money(side.cash)}"
        yield from (f"{who} pledge to {pledge_in_words(each, names)}" for each in side.we_pledge)


def _terms_of(given: Mapping[str, Any]) -> Terms:
    def players(key: str) -> tuple[int, ...]:
        return tuple(map(int, given.get(key) or ()))

    def pledges(key: str) -> tuple[Pledge, ...]:
        return tuple(map(Pledge.read, given.get(key) or ()))

    cash = int(given.get("pay") or 0) - int(given.get("ask") or 0)
    moved = players("give"), players("get"), players("lend"), players("borrow")
    return Terms(*moved, cash, pledges("we_pledge"), pledges("they_pledge"))


def _fit_and_flaws(world: League, seat: int) -> int:
    """Return what its system and its players' flaws add to the true worth of a squad."""
    players, squad = world.players, world.squad(seat)
    ability = players.ability[squad]
    plain = value_of(ability, players.potential[squad] - ability, players.age[squad], world.price_index)
    return true_worth(world, players.id[squad].tolist(), seat) - int(plain.sum())


def _out_on_loan(world: League, seat: int) -> float:
    """Return the worth of the players whom a club has lent, less that of those whom it must give back."""
    players, total = world.players, 0
    for player, loan in world.mechanic(Loans).by_player.items():
        row = players.row_of[player]
        total += players.value.item(row) * ((loan.owner == seat) - (players.place.item(row) == seat))
    return total * c.SQUAD_WORTH / 100


def _pledged_to(world: League, seat: int) -> int:
    """Return what a club is to be paid, less what it is to pay, as the choices now stand."""
    return sum(
        owed.pledge.amount if owed.taker == seat else -owed.pledge.amount
        for owed in world.mechanic(Pledges).of(seat)
        if owed.pledge.kind == "pay" and not (owed.refused or owed.waived)
    )
