"""In any world with rounds, the built-in agent keeps its conversation, or else is briefed in full."""

import json
from dataclasses import replace

import pytest

import arena as api
from arena.engine import Stop, View, registry
from arena.experiments.estimates.seat_load import measure_seat
from arena.training import ChatEnv
from tests.commands import finished_run, hashes, model_keys, query, run_here, write_games
from tests.model_server import Answer, Call, Fault, ModelServer
from tests.toy_game import AUCTION, Auction

MATCH = "toy-talks-s1"
CATALOGUE = "A fine old clock. " * 200
AGENTS = """
class Moody(LLMAgent):
    stops = 0

    async def play(self, turn):
        self.stops += 1
        await super().play(turn)

class Flaky(LLMAgent):
    failed = set()

    async def play(self, turn):
        await super().play(turn)
        if turn.stop not in self.failed:
            self.failed.add(turn.stop)
            raise Unavailable("Its own server is down.")

class Relayed(LLMAgent):
    async def complete(self, request):
        return await super().complete(request)

class Plain(Agent):
    async def play(self, turn):
        await turn.call("append_note", text=f"{turn.round}/{turn.rounds} {'clock' in str(turn.briefing)}")
"""


class Lot(View):
    stop: int
    catalogue: str

    def abridged(self):
        return f"stop: {self.stop}"


class Talks(Auction):
    """Three exchanges of three rounds. Nobody is woken for stops 6 and 7, which end one and open the next."""

    def run_clock(self):
        if super().run_clock() is None or self.round > 9:
            return None
        seats = () if self.round in (6, 7) else (0, 1, 2)
        return Stop(seats, f"stop {self.round}", checkpoint=True, round=(self.round - 1) % 3 + 1, rounds=3)

    def briefing(self, seat):
        return Lot(stop=self.round, catalogue=CATALOGUE)


TALKS = replace(AUCTION, name="toy/talks", deal=Talks, notes=True)


@pytest.fixture(autouse=True)
def _installed(monkeypatch):
    games = registry._installed() | {TALKS.name: {TALKS.rules_version: TALKS}}
    monkeypatch.setattr(registry, "_installed", lambda: games)


def stop_of(seen):
    return int("\n".join(each["content"] or "" for each in seen.body["messages"]).rpartition("stop: ")[2][0])


def bidder(seen):
    """Bid, and then end the stop in prose. It writes one note, at stop 2."""
    stop, last = stop_of(seen), seen.body["messages"][-1]
    if last["role"] == "tool" or "You called bid" in last["content"]:
        return Answer(f"Done with {stop}.")
    note = [Call("append_note", {"text": "Bid low."})] if stop == 2 else []
    return Answer(calls=[Call("bid", {"amount": stop}), *note])


def cup(folder, server, keys="", top=""):
    entrants = {"model": model_keys(server, keys), "idle": 'agent = "idle"'}
    return write_games(folder, [TALKS.name], entrants, f"seeds = 1\n{top}", AGENTS)


def play(folder, model=bidder, keys="", top=""):
    with ModelServer(model) as server:
        return finished_run(cup(folder, server, keys, top), folder / "run"), server.requests


def sent(requests):
    return [seen.body["messages"] for seen in requests]


def fresh_stops(requests):
    """Return the stop of each request that opens a conversation, which must hold the whole briefing."""
    openings = [seen for seen in requests if not seen.step]
    assert all(CATALOGUE.strip() in seen.briefing for seen in openings)
    return list(map(stop_of, openings))


def replies_in(run):
    rows = api.export(run, "transcripts")
    said = [each for messages in rows["messages"] for each in messages if each["role"] == "assistant"]
    return rows["stop"].tolist(), len(said)


@pytest.fixture
def unbroken(tmp_path):
    return play(tmp_path / "unbroken")


def test_later_rounds_add_only_the_news_and_changed_notes(unbroken):
    run, requests = unbroken
    assert fresh_stops(requests) == [1, 4, 8]
    for before, after in zip(sent(requests)[:5], sent(requests)[1:6], strict=True):
        assert after[: len(before)] == before
    assert requests[5].prompts[1:] == ["stop: 2", "stop: 3\n\nYour notes:\nBid low."]
    assert requests[6].briefing.endswith("Bid low.")
    assert requests[9].prompts[1:] == ["stop: 5"]
    assert api.verify(run)["verified"].all()


def test_the_record_shows_each_conversation_as_the_model_had_it_and_holds_no_message_twice(unbroken):
    run, requests = unbroken
    assert replies_in(run) == ([1, 4, 8], len(requests))
    first = api.export(run, "transcripts")["messages"][0]
    assert [each["content"] for each in first[:-1]] == [each["content"] or "" for each in sent(requests)[5]]
    assert "clock" in api.show(run, MATCH, "model", 1)
    later = api.show(run, MATCH, "model", 2)
    assert "goes on from the seat's last stop.\nbriefing:\n    stop: 2\n" in later
    assert "clock" not in later
    assert query(run, "SELECT count(*) FROM texts WHERE body LIKE '%clock%'") == [(3,)]
    assert query(run, "SELECT max(length(messages)) < 400 FROM conversations") == [(1,)]


@pytest.mark.parametrize("agent", ["", 'agent = "agents.py:Moody"', 'agent = "agents.py:Relayed"'])
def test_a_run_that_is_paused_at_every_request_asks_what_an_unbroken_one_does(tmp_path, unbroken, agent):
    answered = []

    def one_at_a_time(seen):
        if len(answered) == allowed:
            return Fault(401)
        answered.append(seen)
        return bidder(seen)

    with ModelServer(one_at_a_time) as server:
        for allowed in range(1, len(unbroken[1]) + 1):
            result = run_here(cup(tmp_path, server, agent), tmp_path / "run")
            assert len(answered) == allowed, result.stderr
            assert replies_in(tmp_path / "run")[1] == allowed
    assert result.returncode == 0
    assert (sent(answered), hashes(tmp_path / "run")) == (sent(unbroken[1]), hashes(unbroken[0]))


def test_a_round_that_is_rolled_back_is_paid_for_once(tmp_path, unbroken, monkeypatch):
    monkeypatch.setattr("arena.tournaments.runtime.hosted_seats._FIRST_WAIT_SECONDS", 0.001)
    run, requests = play(tmp_path, keys='agent = "agents.py:Flaky"')
    assert query(run, "SELECT count FROM incidents WHERE kind = 'outage'") == [(7,)]
    assert sent(requests) == sent(unbroken[1])


def test_the_reply_cache_answers_every_round(tmp_path):
    with ModelServer(bidder) as server:
        file = cup(tmp_path, server, top='reply_cache = "cache.sqlite"')
        runs = [finished_run(file, tmp_path / name) for name in ("first", "second")]
    assert server.request_count == 14
    assert query(runs[1], "SELECT sum(from_cache) FROM model_calls") == [(14,)]
    assert hashes(runs[0]) == hashes(runs[1])


def test_the_round_after_a_lost_one_starts_afresh(tmp_path):
    run, requests = play(tmp_path, lambda seen: Answer() if stop_of(seen) == 2 else bidder(seen))
    assert query(run, "SELECT stop FROM turns WHERE ending != 'done'") == [(2,)]
    assert fresh_stops(requests) == [1, 3, 4, 8]
    assert replies_in(run) == ([1, 3, 4, 8], len(requests))


@pytest.mark.parametrize("complaint", ["prompt is too long", "Invalid `signature`."])
@pytest.mark.parametrize("step", [2, 3])
def test_a_conversation_that_is_turned_down_starts_afresh_and_goes_on_from_there(tmp_path, complaint, step):
    def model(seen):
        return Fault(400, complaint) if (stop_of(seen), seen.step) == (2, step) else bidder(seen)

    run, requests = play(tmp_path, model)
    assert fresh_stops(requests) == [1, 2, 4, 8]
    assert query(run, "SELECT count(*) FROM calls WHERE stop = 2 AND tool = 'bid'") == [(1,)]
    assert replies_in(run) == ([1, 2, 4, 8], 14)
    shown = api.show(run, MATCH, "model", 2)
    assert ("clock" in shown, "begun afresh" in shown) == (True, step == 3)


def test_earlier_rounds_are_dropped_before_they_outgrow_a_known_window(tmp_path):
    def wordy(seen):
        return replace(bidder(seen), text="Hmm. " * 2_000 if stop_of(seen) == 1 and seen.step else "Hmm.")

    _, requests = play(tmp_path, wordy, "context_window = 3000\nmax_tokens = 100")
    assert fresh_stops(requests) == [1, 2, 4, 8]


def test_a_fork_goes_on_in_the_conversation_only_with_the_same_entrant(tmp_path):
    with ModelServer(bidder) as server:
        run = finished_run(cup(tmp_path, server), tmp_path / "run")
        original = server.requests[:]
        server.requests.clear()
        api.fork(run, MATCH, 3, tmp_path / "same", backend="local")
        assert sent(server.requests) == sent(original[4:])
        server.requests.clear()
        other = cup(tmp_path / "other", server, "temperature = 0.5")
        api.fork(run, MATCH, 3, tmp_path / "changed", tournament=other, backend="local")
        assert fresh_stops(server.requests) == [3, 4, 8]
    assert api.verify(tmp_path / "same")["verified"].all()


def test_a_class_of_one_s_own_gets_the_round_and_the_whole_briefing(tmp_path):
    run, _ = play(tmp_path, keys='agent = "agents.py:Plain"')
    notes = [json.loads(text)["text"] for (text,) in query(run, "SELECT arguments FROM calls ORDER BY stop")]
    assert notes == [f"{number}/3 True" for number in (1, 2, 3, 1, 2, 2, 3)]


def test_an_environment_carries_the_conversation_unless_the_policy_left_the_round_unfinished():
    env = ChatEnv(TALKS.name, seats=[0])
    env.reset(1)
    env.step("Pass.")
    assert (env.stop_ended, env.new_stop, env.messages[-1]["content"]) == (True, False, "stop: 2")
    env.end_stop()
    assert env.new_stop
    assert env.messages[-1]["content"].startswith("stop: 3\ncatalogue")


def test_an_estimate_counts_the_catalogue_as_read_in_every_round_and_as_new_in_the_first():
    class Single(Talks):
        def run_clock(self):
            stop = super().run_clock()
            return stop and replace(stop, round=1, rounds=1)

    carried, apart = (measure_seat(game, {}).played[0] for game in (TALKS, replace(TALKS, deal=Single)))
    read, read_apart = (sum(stop.size for stop in stops) for stops in (carried, apart))
    assert read_apart < read < 1.1 * read_apart
    assert sum(stop.fresh for stop in carried) < 0.5 * sum(stop.fresh for stop in apart)
