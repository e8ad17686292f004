"""An error in a world's own code fails the match, and is never held against an entrant."""

import arena as api
from tests.commands import query, run_here, write_tournament

AGENTS = """
class Careful(Agent):
    async def play(self, turn):
        try:
            await turn.call("get_finances")
        except ZeroDivisionError:
            await turn.call("advance")
"""


def test_a_tool_that_raises_fails_the_match_which_plays_on_once_the_world_is_mended(tmp_path, monkeypatch):
    file = write_tournament(tmp_path, {"it": 'agent = "agents.py:Careful"'}, agents=AGENTS)
    with monkeypatch.context() as patch:
        patch.setattr("arena.engine.football.tools.reports.spendable", lambda league, seat: 1 // 0)
        failed = run_here(file, tmp_path / "run")
    assert failed.returncode != 0
    assert "ZeroDivisionError" in failed.stderr
    assert run_here(file, tmp_path / "run").returncode == 0
    assert api.verify(tmp_path / "run")["verified"].all()
    assert query(tmp_path / "run", "SELECT DISTINCT ending FROM turns") == [("done",)]
