"""What the desk of `football-league` shows a person besides pro's: proposals, pledges, systems and loans."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from arena.engine.football.dealing import constants as rules
from arena.engine.football.dealing.briefing import PledgeRow, brief
from arena.engine.football.dealing.claims import Claims
from arena.engine.football.dealing.fit import FITS, Fit
from arena.engine.football.dealing.loans import Loans
from arena.engine.football.dealing.proposals import Proposal, Proposals
from arena.engine.football.dealing.terms import Claim, Pledge, Terms
from arena.engine.football.dealing.votes import MERIT_SHARES, WAGE_CAP
from arena.engine.football.dealing.wording import claimed, in_words, pledged
from arena.engine.football.league import League
from arena.engine.football.names import CLUB_NAMES
from arena.engine.football.players import place_name
from arena.engine.views.sentences import reworded
from arena.worlds.football import league_wording
from arena.worlds.football.desk import ProDesk
from arena.worlds.football.wording import money, name_of

_RULES = {
    # By system, and then by type.
    "fits": {
        system: dict(zip(rules.TYPES, points, strict=True))
        for system, points in zip(rules.TYPES, FITS.tolist(), strict=True)
    },
    "flaw_loss": rules.FLAW_LOSS,
    "most_terms": rules.MOST_TERMS,
    "most_claims": rules.MOST_CLAIMS,
    "furthest_pledge": rules.FURTHEST_PLEDGE,
    "proposals_to_a_club": rules.PROPOSALS_TO_A_CLUB,
}


class LeagueDesk(ProDesk):
    def facts(self, world: League, seat: int) -> dict[str, Any]:
        facts, proposals = super().facts(world, seat), world.mechanic(Proposals)
        systems = [rules.TYPES[system] for system in world.mechanic(Fit).systems.tolist()]
        return facts | {
            "rules": facts["rules"] | _RULES,
            # They never change, and a model is first shown them after the draft.
            "systems": {} if world.drafting else dict(zip(CLUB_NAMES, systems, strict=True)),
            "largest_pledge": world.inflated(rules.LARGEST_PLEDGE),
            "motions": _motions(world),
            "lent": [_lent(world, player) for player in world.mechanic(Loans).lent_by(seat)],
            "incoming": [self._incoming(world, each) for each in proposals.to(seat)],
            "outgoing": [
                # Once it has been sent, its id is the reader's.
                *(self._own(world, each, None) for each in proposals.waiting if each.sender == seat),
                *(self._own(world, each, each.id) for each in proposals.unsent[seat]),
            ],
            "pledges": [self._pledge(world, row) for row in brief(world, seat).pledges],
            "claims_made": [
                {
                    "club": None if each.hearer is None else CLUB_NAMES[each.hearer],
                    "claim": self._claim(world, each.statement.claim),
                }
                for each in world.mechanic(Claims).unsent[seat]
            ],
        }

    def wordings(self, world: League) -> dict[str, Callable[[Any], str]]:
        return super().wordings(world) | league_wording.wordings(world)

    def _incoming(self, world: League, proposal: Proposal) -> dict[str, Any]:
        """Return a proposal as its reader sees it, with the terms that a counter starts from."""
        terms = proposal.terms.turned()
        pledges = {
            "we_pledge": [each._asdict() for each in terms.we_pledge],
            "they_pledge": [each._asdict() for each in terms.they_pledge],
        }
        return self._proposal(world, proposal, terms) | {
            "deal_id": proposal.id,
            "club": CLUB_NAMES[proposal.sender],
            "terms": terms.arguments() | pledges,
            "reports": [league_wording.subject_of(world, each.claim) for each in proposal.reports],
            "answer": proposal.answer,
            "reply": proposal.reply,
        }

    def _own(self, world: League, proposal: Proposal, deal_id: int | None) -> dict[str, Any]:
        return self._proposal(world, proposal, proposal.terms) | {
            "deal_id": deal_id,
            "club": CLUB_NAMES[proposal.reader],
            "reports": [self._claim(world, each.claim) for each in proposal.reports],
        }

    def _proposal(self, world: League, proposal: Proposal, terms: Terms) -> dict[str, Any]:
        """Return what both sides see of a proposal, with what binds apart from what is only pledged."""
        now = replace(terms, we_pledge=(), they_pledge=())
        later = Terms(we_pledge=terms.we_pledge, they_pledge=terms.they_pledge)
        return {
            "binding": self.for_a_person(in_words(world, now), world),
            "pledged": "" if later == Terms() else self.for_a_person(in_words(world, later), world),
            "claims": [self._claim(world, each.claim) for each in proposal.claims],
            "message": proposal.message,
        }

    def _pledge(self, world: League, row: PledgeRow) -> dict[str, Any]:
        pledge = Pledge.read(row.pledge)
        return row._asdict() | pledge._asdict() | {"pledge": reworded(pledged(pledge), self.wordings(world))}

    def _claim(self, world: League, claim: Claim) -> str:
        return reworded(claimed(claim), self.wordings(world))


def _motions(league: League) -> dict[str, str]:
    """Return what each rule that can be voted on does, at today's prices."""
    step, cap = money(league.inflated(rules.MERIT_STEP)), money(league.inflated(rules.WAGE_CAP))
    return {
        MERIT_SHARES: f"Broadcast money differs by {step} from one place in the table to the next.",
        WAGE_CAP: f"Of a club's wages above {cap}, {rules.WAGE_TAX}% is taken and shared equally.",
    }


def _lent(league: League, player: int) -> dict[str, Any]:
    borrower = league.register.place.item(league.players.row_of[player])
    return {"id": player, "name": name_of(league, player), "club": place_name(borrower)}
