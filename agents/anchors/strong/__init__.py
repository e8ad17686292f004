"""`strong`, for the bluffing and hidden-role games. It plays from its briefing alone."""

from arena.agents.anchors import anchor
from arena.agents.anchors.strategies import agent_for
from arena.agents.anchors.strong import (
    chameleon,
    coup,
    informant,
    insider,
    kuhn_poker,
    liars_dice,
    resistance,
    sheriff,
    skull,
    spyfall,
    traitors,
    undercover,
)

STRATEGIES = {
    "m3/hidden-informant": informant.play,
    "m3/hidden-traitor": traitors.hidden_traitor,
    "m3/kuhn-poker": kuhn_poker.play,
    "m3/werewolf": traitors.werewolves,
    "social/chameleon": chameleon.play,
    "social/coup": coup.play,
    "social/insider": insider.play,
    "social/liars-dice": liars_dice.play,
    "social/resistance": resistance.play,
    "social/sheriff": sheriff.play,
    "social/skull": skull.play,
    "social/spyfall": spyfall.play,
    "social/undercover": undercover.play,
    "social/werewolves": traitors.werewolves,
}

for _game, _strategy in STRATEGIES.items():
    anchor(_game, "strong")(agent_for(_strategy))
