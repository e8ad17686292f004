"""People as entrants of a tournament, each at a desk of their own."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

import arena
from tests.commands import finished_run, query, run_here, write_games
from tests.outside.entrants import flags, free_port
from tests.outside.people import Person, running

HUMAN = 'agent = "human"\n'
TWO_PEOPLE = {"ann": HUMAN, "bo": HUMAN, "script": 'agent = "heuristic"'}


def league(folder, entrants=TWO_PEOPLE):
    return write_games(
        folder, ["football-league"], entrants, "seeds = 1\noptions.football-league.seasons = 1"
    )


def seated(desks, count):
    return [Person(address) for _, address in sorted(desks.get(timeout=60) for _ in range(count))]


def test_two_people_share_a_world_and_each_waits_for_the_other(tmp_path):
    with running(league(tmp_path), run := tmp_path / "run") as (desks, ratings), ThreadPoolExecutor() as pool:
        ann, bo = seated(desks, 2)
        assert ann.next_stop()["briefing"]["club"] != bo.next_stop()["briefing"]["club"]
        assert ann.call("advance")["state"]["waiting"]
        assert bo.call("advance")["state"]["stop"] == ann.next_stop()["stop"] == 2
        endings = [state["ending"] for state in pool.map(Person.play_out, (ann, bo))]
        assert set(ratings.result()["entrant"]) == {"ann", "bo", "script"}
    scores = arena.export(run, "results").set_index("entrant")["score"]
    assert [ending["score"] for ending in endings] == [scores["ann"], scores["bo"]]
    assert "human" in flags(run)["ann"] & flags(run)["bo"]
    assert arena.verify(run)["verified"].all()


def test_a_desk_answers_only_to_its_own_token_and_shows_no_rivals_sealed_move(tmp_path):
    with running(league(tmp_path), tmp_path / "run") as (desks, _):
        ann, bo = seated(desks, 2)
        with_anns_token = "/".join([*bo.address.split("/")[:3], *ann.address.split("/")[3:]])
        assert httpx.get(f"{with_anns_token}state", trust_env=False).status_code == 403
        for person in (ann, bo):
            person.call("advance")
        before = bo.next_stop()
        club, words = before["briefing"]["club"], "A gift for you"
        assert ann.call("propose_deal", club=club, pay=100, message=words)["answer"]["ok"]
        ann.call("advance")
        assert bo.state() == before
        assert words in str(bo.call("advance")["state"]["briefing"])


def test_a_stopped_run_keeps_each_persons_address_and_open_calls(tmp_path):
    with running(league(tmp_path), tmp_path / "run") as (desks, _):
        people = seated(desks, 2)
        for person, text in zip(people, ("Ann's plan", "Bo's plan"), strict=True):
            person.call("append_note", text=text)
    with running(league(tmp_path), tmp_path / "run") as (desks, _):
        again = seated(desks, 2)
        assert [each.address for each in again] == [each.address for each in people]
        made = [[call["arguments"]["text"] for call in each.next_stop()["made"]] for each in again]
    assert made == [["Ann's plan"], ["Bo's plan"]]


def test_a_person_plays_their_matches_one_at_a_time_at_the_address_that_the_file_gives(tmp_path):
    keys = f'{HUMAN}listen = "127.0.0.2:{(port := free_port())}"'
    file = write_games(
        tmp_path, ["cfo"], {"ann": keys, "dice": 'agent = "random"'}, "seeds = 2\noptions.cfo.months = 2"
    )
    with running(file, tmp_path / "run") as (desks, ratings):
        (first,) = seated(desks, 1)
        assert (first.next_stop()["stop"], desks.empty()) == (1, True)
        played = first.play_out()["match"]
        (second,) = seated(desks, 1)
        assert second.play_out()["match"] != played
        ratings.result()
    assert first.address == second.address
    assert first.address.startswith(f"http://127.0.0.2:{port}/")


def test_a_person_who_is_given_a_time_limit_loses_the_stops_that_pass_it(tmp_path):
    file = write_games(
        tmp_path, ["cfo"], {"ann": f"{HUMAN}stop_timeout = 0.05"}, "seeds = 1\noptions.cfo.months = 2"
    )
    assert query(finished_run(file, tmp_path / "run"), "SELECT ending FROM turns") == [("timeout",)] * 2


def test_a_person_is_told_of_their_time_limit_and_of_a_stop_that_passed_it(tmp_path):
    with running(league(tmp_path, {"ann": f"{HUMAN}stop_timeout = 0.05", "bo": HUMAN}), tmp_path / "run") as (
        desks,
        _,
    ):
        ann, bo = seated(desks, 2)
        assert bo.next_stop()["notice"] == ""
        while "ran out of time" not in (state := ann.state())["notice"]:
            assert state["notice"] == "You have 0.05 seconds for each stop."
        assert state["waiting"]


@pytest.mark.parametrize(
    ("game", "top"),
    [("m3/kuhn-poker", "seeds = 1"), ("cfo", "seeds = 1\nrepeats = 2")],
    ids=["seats", "repeats"],
)
def test_a_person_is_never_dealt_one_world_twice(tmp_path, game, top):
    result = run_here(
        write_games(tmp_path, [game], {"ann": HUMAN, "dice": 'agent = "random"'}, top), tmp_path / "run"
    )
    assert (result.returncode, "carry its secrets" in result.stderr) == (2, True)


def test_a_check_counts_a_persons_matches_and_opens_no_desk(tmp_path):
    found = arena.check(league(tmp_path))
    assert (found.attrs["matches"], len(found)) == (1, 0)
