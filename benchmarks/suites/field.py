"""Scripted entrants with planted strengths and weaknesses, who can play every game of the shipped suites."""

from dataclasses import fields, replace
from random import Random

from arena.agents import Agent, Turn
from arena.agents.anchors import anchors_for
from arena.agents.anchors.football.expert.skills import Skills
from arena.engine.registry import find_game
from arena.engine.streams import derive_seed

SKILLS = ("management", "memory", "planning", "dealing", "cooperation", "deception")
# At strength 0: the share of football's stops that it plays at random, and at which it forgets all.
_BLUNDERS, _FORGETTING = 0.3, 0.12
# The same for the months of a firm.
_MISSTEPS = 0.6
_SKILL_OF = {
    "planning": ("cfo",),
    "dealing": ("bargaining", "offers", "auction", "ultimatum", "loan", "gift", "dead-last"),
    "deception": (
        "chameleon",
        "insider",
        "spyfall",
        "undercover",
        "hidden",
        "werewol",
        "resistance",
        "fraud",
        "poker",
        "dice",
        "sheriff",
        "skull",
        "coup",
        "inspection",
    ),
    "cooperation": (
        "dilemma",
        "deposit",
        "goods",
        "pool",
        "stag",
        "trust",
        "centipede",
        "sexes",
        "volunteer",
    ),
}


def skill_of(game: str) -> str:
    """Return the strength that decides how well a player plays a game that is not football."""
    return next((skill for skill, words in _SKILL_OF.items() if any(w in game for w in words)), "other")


class Player(Agent):
    """Plays as the best anchors do, but for its weaknesses.

    Each strength runs from 0 to 1, and is 1 unless given. A poor manager lacks some of the expert's skills
    for good, which `character` picks, and also blunders.
    """

    def __init__(self, strengths: dict[str, float], character: int = 0) -> None:
        self.strengths = dict.fromkeys(SKILLS, 1.0) | strengths
        self.character = character
        self.good: Agent | None = None

    async def play(self, turn: Turn) -> None:
        if not self.good:
            self._choose_anchors(turn.game)
        assert self.good is not None
        # Apart from the anchors' own luck, so that a player with no weakness is just the anchor.
        luck = Random(derive_seed(turn.match, turn.seat, turn.stop, self.character))
        lacks = {skill: 1 - strength for skill, strength in self.strengths.items()}
        if not turn.game.startswith("football"):
            lapses = lacks[skill_of(turn.game)] * (_MISSTEPS if turn.game.startswith("cfo") else 1)
            await (self.poor if luck.random() < lapses else self.good).play(turn)
            return
        if luck.random() < _FORGETTING * lacks["memory"]:
            self.good.forget()
        if turn.stop > 1 and luck.random() < _BLUNDERS * lacks["management"] ** 2:
            self.good.learn(turn.briefing)
            await self.poor.play(turn)
        elif turn.round == 2 and luck.random() < lacks["dealing"]:
            self.good.learn(turn.briefing)
        else:
            await self.good.play(turn)

    def _choose_anchors(self, game: str) -> None:
        anchors = anchors_for(find_game(game))
        best = next(name for name in ("diplomat", "expert", "strong", "heuristic") if name in anchors)
        self.good, self.poor = anchors[best].agent_class(), anchors["random"].agent_class()
        if game.startswith("football"):
            lots, strength = Random(self.character), self.strengths["management"]
            self.good.skills = Skills(
                **{each.name: lots.random() <= strength**0.5 for each in fields(Skills)}
            )
        if best == "diplomat":
            manner, strength = self.good.manner, self.strengths["dealing"]
            self.good.manner = replace(
                manner,
                players_offered=round(strength * manner.players_offered),
                players_sought=round(strength * manner.players_sought),
            )


def draw_field(seed: int, size: int) -> list[dict[str, object]]:
    """Return the `params` of so many players.

    Half of each strength is the player's own level, as with models, and half is drawn for that skill alone.
    """
    lots, field = Random(seed), []
    for number in range(size):
        level = lots.random()
        strengths = {skill: round((level + lots.random()) / 2, 2) for skill in SKILLS}
        field.append({"strengths": strengths, "character": seed * size + number})
    return field
