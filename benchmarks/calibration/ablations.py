"""The expert, less one skill each. These are the skills that the benchmark claims to measure."""

from arena.agents import Agent
from arena.agents.anchors.football.expert import Expert, Skills


class NoRotation(Expert):
    skills = Skills(rotates=False)


class NoInvestment(Expert):
    skills = Skills(invests=False)


class LateRenewals(Expert):
    skills = Skills(renews_early=False)


class IdleCash(Expert):
    skills = Skills(puts_cash_to_work=False)


class NoPriceLearning(Expert):
    skills = Skills(learns_prices=False)


class InvestsToTheEnd(Expert):
    skills = Skills(stops_investing=False)


ABLATIONS: dict[str, type[Agent]] = {
    "no rotation": NoRotation,
    "no youth or facilities": NoInvestment,
    "late renewals": LateRenewals,
    "idle cash": IdleCash,
    "no price learning": NoPriceLearning,
    "investing to the very end": InvestsToTheEnd,
}
