"""Football's kinds of decision, and how a recorded call is made again in a world that has gone otherwise."""

from collections.abc import Mapping
from typing import ClassVar, NamedTuple, Self

from arena.engine.football.dealing.pledges import Pledges
from arena.engine.football.dealing.proposals import Proposals
from arena.engine.football.league import League
from arena.results.adapters.decisions import Decisions, Move

# By tool, the argument that names the players who start.
_STARTERS = {"set_lineup": "player_ids", "set_selection": "first_choices"}
_RULES_FOR_BIDS = ("accept_above", "reject_below")


class _Player(NamedTuple):
    position: int
    ability: int


class FootballDecisions(Decisions):
    kinds: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "selection": ("set_lineup", "set_selection", "set_starts"),
        "tactics": ("set_tactics",),
        "buying": (
            "make_transfer_offer",
            "respond_to_offer",
            "offer_contract",
            "submit_draft",
            "bid_at_auction",
        ),
        "selling": ("list_player", "release_player", "respond_to_offer", "set_standing_order"),
        "renewing": ("offer_contract", "renew_contracts"),
        "building": ("invest", "promote_youth", "set_standing_order", "respond_to_offer"),
    }

    def __init__(self, world: League, seat: int) -> None:
        super().__init__(world, seat)
        players = world.players
        self._squad = {
            players.id.item(row): _Player(players.position.item(row), players.ability.item(row))
            for row in world.squad(seat)
        }
        # By an offer's id, the kind of decision that answers it.
        self._offers: dict[int, str] = {}
        for place, sponsor in enumerate(world.clubs[seat].sponsor_offers):
            self.questions["offer_id", sponsor.offer_id] = "sponsor", place
            self._offers[sponsor.offer_id] = "building"
        for offer in (offer for offer in world.offers if offer.waiting_on == seat):
            self.questions["offer_id", offer.id] = offer.player, offer.buyer, offer.fee
            self._offers[offer.id] = "selling" if offer.seller == seat else "buying"

    def kind_of(self, move: Move) -> str | None:
        match move:
            case "respond_to_offer", {"offer_id": int(offer)} if offer in self._offers:
                return self._offers[offer]
            case "offer_contract", {"player_id": player} if player in self._squad:
                return "renewing"
            case "set_standing_order", {"order": order} if order not in _RULES_FOR_BIDS:
                return "building"
        return super().kind_of(move)

    def carried(self, move: Move, then: Self) -> Move | None:
        tool, arguments = move
        if tool in _STARTERS and (starters := arguments.get(_STARTERS[tool])):
            return tool, {**arguments, _STARTERS[tool]: self._refitted(starters, then)}
        if tool == "renew_contracts":
            return tool, {
                **arguments,
                "player_ids": [id for id in arguments["player_ids"] if id in self._squad],
            }
        return super().carried(move, then)

    def _refitted(self, starters: list[int], then: Self) -> list[int]:
        """Return the starters, with those who have gone replaced, and abler newcomers brought in."""
        squad = self._squad
        team = [id for id in starters if id in squad]
        for gone in (then._squad[id] for id in starters if id in then._squad and id not in squad):
            if bench := squad.keys() - set(team):
                team.append(
                    max(bench, key=lambda id: (squad[id].position == gone.position, squad[id].ability))
                )
        for new in sorted(squad.keys() - then._squad.keys() - set(team)):
            rivals = [
                id for id in team if squad[id].position == squad[new].position and squad[id] < squad[new]
            ]
            if rivals:
                team[team.index(min(rivals, key=squad.__getitem__))] = new
        return starters if squad.keys() == then._squad.keys() else team


class LeagueDecisions(FootballDecisions):
    kinds: ClassVar[Mapping[str, tuple[str, ...]]] = {
        **FootballDecisions.kinds,
        "dealing": ("propose_deal", "answer_deal", "settle_pledge", "make_claims", "vote"),
    }

    def __init__(self, world: League, seat: int) -> None:
        super().__init__(world, seat)
        for proposal in world.mechanic(Proposals).to(seat):
            for name in ("deal_id", "counters"):
                self.questions[name, proposal.id] = proposal.sender, proposal.terms
        for owed in world.mechanic(Pledges).of(seat):
            self.questions["pledge_id", owed.ids[owed.giver != seat]] = owed.giver, owed.taker, owed.pledge
