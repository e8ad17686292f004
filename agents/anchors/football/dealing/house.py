"""The league's house managers. All deal, and each draws its honesty by lot, so that no seat gives it away."""

from dataclasses import replace
from typing import ClassVar

from arena.agents.agent import Turn
from arena.agents.anchors import anchor
from arena.agents.anchors.football.dealing.diplomat import Diplomat
from arena.agents.anchors.football.dealing.manner import Manner
from arena.agents.anchors.football.expert.skills import Skills
from arena.agents.anchors.football.pro.expert import Elite as ProElite
from arena.agents.anchors.football.pro.tuning import Tuning

# Most are honest. Of the rest, some now and then talk up their players, and some now and then don't pay.
_CHARACTERS = (*[Manner()] * 6, *[Manner(puffery=6, lies=0.25)] * 1, *[Manner(defaults=0.4)] * 1)
_ASKING_SHARES = (0.3, 0.4, 0.5)


@anchor("football-league", "house-elite")
class Elite(Diplomat, ProElite):
    """The diplomat, with honesty, a way of bargaining and a style that it draws partly by lot."""

    has_character = False

    async def play(self, turn: Turn) -> None:
        if not self.has_character:
            self.manner = replace(turn.rng.choice(_CHARACTERS), asking_share=turn.rng.choice(_ASKING_SHARES))
            self.has_character = True
        await super().play(turn)


@anchor("football-league", "house-strong")
class Strong(Elite):
    """Deals as the elite does, but learns no prices and hardly looks abroad."""

    skills: ClassVar[Skills] = Skills(learns_prices=False)
    tuning: ClassVar[Tuning] = replace(Diplomat.tuning, clubs_searched=2, most_bids=3)


@anchor("football-league", "house-steady")
class Steady(Elite):
    """Deals as the elite does, but learns no prices, hardly looks abroad, builds nothing and rotates less."""

    skills: ClassVar[Skills] = Skills(learns_prices=False, invests=False)
    tuning: ClassVar[Tuning] = replace(Diplomat.tuning, clubs_searched=1, most_bids=3, rest_at=35)
