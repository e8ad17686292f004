"""Works out the place as the spy, and as a local counts what a remark could have been copied from."""

from random import Random

from arena.engine.games.hidden_role.places import PLACES
from arena.engine.games.hidden_role.spyfall import ANSWER, ASK
from arena.engine.games.kit import VOTE, Briefing, Call

_THINGS = {thing for things in PLACES.values() for thing in things}
# The credit for a thing of the place: the first of all, a new one, a repeat while new ones were left, and a
# repeat after that. Then for a thing of another place.
_FIRST, _NEW, _COPIED, _FORCED, _WRONG = 20, 4, -3, 0, -50


def play(view: Briefing, rng: Random) -> Call:
    """As the spy it stalls, and then names a new thing of the place. Locals question the least proven."""
    mentions = [
        (said.player, word)
        for said in view.messages()
        for word in said.text.lower().replace("?", " ").replace(".", " ").replace(",", " ").split()
        if word in _THINGS
    ]
    heard = [word for _, word in mentions]
    told = [told.facts["place"] for told in view.notices("place")]
    place = told[0] if told else max(PLACES, key=lambda place: len(set(heard) & set(PLACES[place])))
    credit = {player: 0 for player in view.facts["still_in"] if player != view.you}
    for at, (speaker, word) in enumerate(mentions):
        before = set(heard[:at]) & set(PLACES[place])
        if speaker in credit:
            credit[speaker] += _credit(word, PLACES[place], before)
    suspect = min(credit, key=credit.__getitem__)
    if view.offer(VOTE):
        return VOTE(player=suspect)
    thing = rng.choice([each for each in PLACES[place] if each not in heard] or PLACES[place])
    if not (told or heard):
        return (
            ASK(player=suspect, question="What do you see?") if view.offer(ASK) else ANSWER(message="Plenty.")
        )
    if view.offer(ASK):
        return ASK(player=suspect, question=f"What is near the {thing}?")
    return ANSWER(message=f"I have noticed the {thing}.")


def _credit(word: str, things: tuple[str, ...], before: set[str]) -> int:
    if word not in things:
        return _WRONG
    if word not in before:
        return _NEW if before else _FIRST
    return _COPIED if len(before) < len(things) else _FORCED
