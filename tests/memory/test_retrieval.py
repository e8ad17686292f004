"""Retrieval with the real embedding model, and embeddings from an endpoint."""

from zlib import crc32

import pytest

import arena as api
from tests.commands import arena, hashes, model_keys, query, run_here, write_games, write_tournament
from tests.model_server import Answer, Call, Fault, ModelServer

LESSON = "We lost our best defender for nothing when his deal ran out. Extend good players a year ahead."
TRIVIA = "The groundsman repainted the gates a nice shade of blue."
LEARNER = f"""
from arena.agents.anchors.football.heuristic import Heuristic

SUBJECTS = "The youth coach", "Our keeper", "The sponsor", "The physio", "The left wing", "The gate"
REMARKS = (
    "looked sharp this week", "needs watching in winter", "disappointed against pressing sides",
    "costs more than planned", "did well away from home", "should come up at the next review",
    "suffers when the fixtures pile up", "was the talk of the market", "suits a back five",
)

class Learner(Heuristic):
    async def play(self, turn):
        if "append_note" in {{tool.name for tool in turn.tools}}:
            early = {{(2, "youth_intake"): {LESSON!r}, (2, "season_end"): {TRIVIA!r}}}
            chatter = f"{{turn.rng.choice(SUBJECTS)}} {{turn.rng.choice(REMARKS)}}."
            note = early.get((turn.briefing.season, turn.briefing.stop), chatter)
            await turn.call("append_note", text=note)
        await super().play(turn)
"""


def test_a_lesson_of_season_2_comes_back_at_a_fitting_stop_of_season_18(tmp_path):
    keys = 'agent = "agents.py:Learner"\nmemory = ["none", "window", "vector", "hybrid"]'
    result = run_here(write_tournament(tmp_path, {"m": keys}, seasons=19, agents=LEARNER), tmp_path / "run")
    assert result.returncode == 0, result.stderr
    shown = query(
        tmp_path / "run",
        """SELECT entrant, memory FROM turns JOIN seats USING (match, seat)
           WHERE label LIKE 'season 18,%season end'""",
    )
    assert {entrant: LESSON in text for entrant, text in shown} == {
        "m+none": False,
        "m+window": False,
        "m+vector": True,
        "m+hybrid": True,
    }
    # A note of the same age and weight that doesn't fit stays away.
    assert not [entrant for entrant, text in shown if TRIVIA in text]
    assert (
        min(count for (count,) in query(tmp_path / "run", "SELECT count(*) FROM memories GROUP BY seat"))
        > 500
    )


def bag_of_words(text):
    vector = [0.0] * 32
    for word in text.split():
        vector[crc32(word.encode()) % 32] += 1
    return vector


class Provider:
    """Chats and embeds. What it does depends on what it is reminded of."""

    def __init__(self):
        self.embeddings_left = 10**9

    def __call__(self, seen):
        if not seen.path.endswith("/embeddings"):
            note = Call("append_note", {"text": f"Briefing {crc32(seen.briefing.encode())} was read."})
            return Answer(calls=[note, Call("close_books")])
        self.embeddings_left -= 1
        return Fault(503) if self.embeddings_left < 0 else list(map(bag_of_words, seen.prompts))


def tournament(folder, server, provider="openai"):
    endpoint = (
        f'model = "{provider}/embedder", base_url = "{server.base_url}", api_key_env = "E_KEY", price = 2'
    )
    keys = f'memory = "hybrid"\nmemory_tokens = 300\noutage_seconds = 0.1\nembedding = {{ {endpoint} }}'
    return write_games(folder, ["cfo"], {"m": model_keys(server, keys)}, "seeds = 1\noptions.cfo.months = 28")


@pytest.mark.parametrize("provider", ["openai", "hosted_vllm"])
def test_an_embedding_outage_pauses_the_run_and_it_resumes_to_the_same_memory(
    tmp_path, monkeypatch, provider
):
    monkeypatch.setenv("E_KEY", "key-for-embeddings")
    model = Provider()
    with ModelServer(model) as server:
        file = tournament(tmp_path, server, provider)
        assert run_here(file, tmp_path / "unbroken").returncode == 0
        unbroken, model.embeddings_left = len(server.requests), 17
        paused = run_here(file, tmp_path / "run")
        assert (paused.returncode, "Paused m: embedding: " in paused.stderr) == (3, True)
        failed, model.embeddings_left = -model.embeddings_left, 10**9
        # On Ray the memory is in another process than the store.
        resumed = (
            arena("run", file, "--out", tmp_path / "run")
            if provider == "openai"
            else run_here(file, tmp_path / "run")
        )
    assert resumed.returncode == 0, resumed.stderr
    assert len(server.requests) == 2 * unbroken + failed
    assert hashes(tmp_path / "run") == hashes(tmp_path / "unbroken")
    assert api.export(tmp_path / "run", "memory").equals(api.export(tmp_path / "unbroken", "memory"))
    paid = api.export(tmp_path / "run", "model_calls").query("embedding")
    assert (len(paid), paid["cost_usd"].sum()) == (28, pytest.approx(paid["input_tokens"].sum() * 2e-6))
    assert len(api.export(tmp_path / "run", "transcripts")) == 28
    keyed = {seen.path for seen in server.requests if "key-for" in seen.headers.get("authorization", "")}
    assert keyed == {"/v1/embeddings"}
