"""Works out the other word, and who holds it, from the descriptions."""

from collections import defaultdict
from itertools import combinations
from math import prod
from random import Random

from arena.engine.games.hidden_role.undercover import DESCRIBE
from arena.engine.games.hidden_role.words import PROPERTIES, QUESTIONS, TOPIC_OF, TOPICS
from arena.engine.games.kit import VOTE, Briefing, Call

# How much less likely a description is that fits only the other side's word, and one that fits neither.
_BLUFF, _NONSENSE = 0.1, 0.001
# And a word, for each property in which it differs from one's own.
_DISTANCE = 0.4


def play(view: Briefing, rng: Random) -> Call:
    """Describes whichever word most probably hold, its own or not, and votes against the other side."""
    own = view.notices("word")[0].facts["word"]
    said = [(each.player, each.text) for each in view.messages() if each.text in QUESTIONS]
    out = {told.facts["player"]: told.facts["role"] == "undercover" for told in view.notices("out")}
    opposed: dict[str, float] = defaultdict(float)
    safety: dict[str, float] = defaultdict(float)
    for other in (word for word in TOPICS[TOPIC_OF[own]] if word != own):
        for pair in combinations(view.players, 2):
            if any((player in pair) != was for player, was in out.items()):
                continue
            words = {p: own if (p in pair) == (view.you in pair) else other for p in view.players}
            weight = _DISTANCE ** len({*PROPERTIES[own]} ^ {*PROPERTIES[other]}) * prod(
                _fit(text, words[player], (own, other)) for player, text in said if player != view.you
            )
            for player in (player for player in view.others if words[player] == other):
                opposed[player] += weight
            for text in PROPERTIES[other if view.you in pair else own]:
                safety[text] += weight
    if view.offer(DESCRIBE):
        return DESCRIBE(description=max(safety, key=lambda text: safety[text] * (1 + 0.1 * rng.random())))
    return VOTE(player=max((p for p in view.facts["still_in"] if p != view.you), key=opposed.__getitem__))


def _fit(text: str, word: str, both: tuple[str, str]) -> float:
    if text in PROPERTIES[word]:
        return 1
    return _BLUFF if any(text in PROPERTIES[each] for each in both) else _NONSENSE
