import re

import pytest

from tests.commands import finished_run, model_keys, write_games
from tests.model_server import Answer, Call, ModelServer, call

FRAGILE = """
class Fragile(Agent):
    async def play(self, turn):
        turn.log("printed aloud")
        if turn.stop == 2:
            raise ValueError("private detail")
"""


def manager(seen):
    """Plays alike for every model, but for one decision in the second season and for how it spells them."""
    is_bold = seen.body["model"] == "bold"
    if seen.step:
        return call("advance")
    if re.search(r"^season: 1$", seen.briefing, re.MULTILINE) and "stop: draft" in seen.briefing:
        note = Call("append_note", {"text": "First line\nzebra crossing"})
        return Answer("Qué será.", [note, Call("get_player")], f"A thought of {seen.body['model']}: walrus.")
    if is_bold and re.search(r"^season: 2$", seen.briefing, re.MULTILINE):
        return call("set_tactics", style="direct")
    tactics = {"style": "possession"} | ({"formation": None} if is_bold else {})
    return Answer(calls=[*[Call("get_finances")] * is_bold, Call("set_tactics", tactics)])


@pytest.fixture(scope="session")
def solo(tmp_path_factory):
    """A salted run in which each entrant had the same club for two seasons."""
    folder = tmp_path_factory.mktemp("solo")
    with ModelServer(manager) as server:
        entrants = {name: model_keys(server).replace("scripted", name) for name in ("bold", "calm", "twin")}
        entrants |= {"fragile": 'agent = "agents.py:Fragile"', "steady": 'agent = "heuristic"'}
        top = 'seeds = 1\nsalt = true\nformat = "solo"\noptions.football.seasons = 2'
        return finished_run(write_games(folder, ["football"], entrants, top, FRAGILE), folder / "run")
