"""Digests of all that a long world shows and does: python -m tests.promises.fingerprints GAME...

It writes the digest of each game's newest revision. That of a released revision must never change.
"""

import json
import sys
from hashlib import sha256
from pathlib import Path
from random import Random

from arena.agents import Agent
from arena.agents.anchors import anchors_for
from arena.engine import Refused
from arena.engine.registry import find_game
from arena.tournaments.plan import MatchPlan, Occupant, anchor_occupant, house_occupant
from arena.tournaments.referee.referee import Referee

KEPT = Path(__file__).with_name("fingerprints.json")
OPTIONS = {
    "football-league": {"seasons": 5},
    "football": {"seasons": 3},
    "football-pro": {"seasons": 9},
    "cfo": {},
    "cfo-pro": {},
}
CALLS_A_STOP = 8


def fingerprint(game):
    """Return a digest of all that a game shows and does.

    Every anchor plays, and so does a seat that calls tools at random and reads every reply.
    """
    digest, takers = sha256(), [None, *sorted(anchors_for(game))]
    takers = [name for name in takers if name not in game.house or game.seats == 1]
    for first in range(0, len(takers), game.seats):
        for text in _texts(game, takers[first : first + game.seats]):
            digest.update(str(text).encode())
    return digest.hexdigest()[:16]


def _texts(game, takers):
    read = []

    class AtRandom(Agent):
        async def play(self, turn):
            read.extend([tool.to_json() for tool in turn.tools] if turn.stop == 1 else [])
            read.append(turn.briefing)
            for _ in range(CALLS_A_STOP):
                tool, arguments = referee.match.world.sample_call(turn.seat, rng)
                try:
                    read.append(await turn.call(tool, **arguments))
                except Refused as refusal:
                    read.append(refusal)

    rng, seats = Random(1), [house_occupant(game, seat) for seat in range(game.seats)]
    for seat, name in enumerate(takers):
        seats[seat] = anchor_occupant(game, name, name) if name else Occupant("fuzz", "anchor")
    plan = MatchPlan("m", game.name, OPTIONS[game.name], "solo", 7, 7, 0, tuple(seats))
    referee = Referee(game, plan, classes={} if takers[0] else {0: AtRandom})
    while referee.match.stop:
        referee.open_stop()
        record = referee.close_stop()
        yield from (*read, *record.event_rows, record.checkpoint)
        read.clear()
    yield from referee.results()


if __name__ == "__main__":
    kept = json.loads(KEPT.read_text()) if KEPT.exists() else {}
    for game in map(find_game, sys.argv[1:]):
        kept[f"{game.name} {game.rules_version}"] = fingerprint(game)
    KEPT.write_text(json.dumps(kept, indent=1, sort_keys=True) + "\n")
