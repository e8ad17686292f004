"""After a reply with no call, the server is made to give one, and that help is counted."""

import json

import jsonschema
import pytest

import arena as api
from arena.ratings import report
from tests.commands import model_keys, run_here, write_games
from tests.model_server import Fault, call
from tests.models.harness import Seat, settings_for

DILEMMA = "m3/repeated-prisoners-dilemma"
ANCHORS = {"dice": 'agent = "random"'}


def schema_in(seen):
    return seen.body.get("response_format", {}).get("json_schema", {}).get("schema")


def ways(seat):
    return [exchange.sent.get("enforced_by") for exchange in seat.ledger.exchanges]


def written(name, key="name", **arguments):
    return json.dumps({key: name, "arguments": arguments})


def test_a_call_held_to_the_schema_goes_back_as_a_real_call(serve):
    server = serve("bid(amount: 5)", written("bid", amount=5), call("finish"))
    seat = Seat(settings_for(server)).play()
    assert (seat.accepted, seat.slips) == ([("bid", {"amount": 5}), ("finish", {})], {"prose": 1})
    assert ways(seat) == [None, "response_format", None]
    assert [made.name for made in server.requests[-1].calls] == ["bid"]


def test_json_that_nothing_enforced_is_still_prose(serve):
    seat = Seat(settings_for(serve(f"I might send {written('bid', amount=5)}", call("finish")))).play()
    assert seat.accepted == [("finish", {})]


def test_the_text_protocol_is_held_to_its_own_form(serve):
    server = serve("Hm.", written("finish", key="tool"))
    assert Seat(settings_for(server, tool_protocol="text")).play().ended
    jsonschema.validate({"tool": "finish", "arguments": {}}, schema_in(server.requests[1]))


def test_a_way_that_is_refused_is_not_tried_again(serve):
    def model(seen):
        if schema_in(seen):
            return Fault(400, "No grammars here.")
        if "tool_choice" not in seen.body:
            return "Hm."
        return call("finish" if seen.results else "look")

    server = serve(model)
    seat = Seat(settings_for(server)).play()
    assert ways(seat) == [None, "tool_choice", None, "tool_choice"]
    assert (len(server.requests), len(seat.ledger.warnings)) == (5, 1)


def test_a_way_that_is_ignored_makes_room_for_the_other(serve):
    server = serve(lambda seen: call("finish") if "tool_choice" in seen.body else "Hm.")
    assert ways(Seat(settings_for(server)).play()) == [None, "response_format", "tool_choice"]


@pytest.fixture
def played(serve, tmp_path):
    def play(model):
        server = serve(model)
        top = f'seeds = 2\noptions."{DILEMMA}".rounds = 5'
        file = write_games(tmp_path, [DILEMMA], {"model": model_keys(server)} | ANCHORS, top)
        result = run_here(file, tmp_path / "run")
        assert result.returncode == 0, result.stderr
        return server, tmp_path / "run", result.stdout

    return play


def test_a_model_that_copies_the_briefings_notation_loses_no_stop_and_is_shown_as_helped(played, tmp_path):
    server, run, table = played(
        lambda seen: written("choose", action="defect") if schema_in(seen) else "choose(action: defect)"
    )
    is_legal = jsonschema.Draft202012Validator(schema_in(server.requests[-1])).is_valid
    moves = {action: {"name": "choose", "arguments": {"action": action}} for action in ("defect", "dance")}
    assert {action: is_legal(move) for action, move in moves.items()} == {"defect": True, "dance": False}

    scores = report(run).scores.set_index("entrant").loc["model"]
    assert (scores["default_rate"], scores["help_rate"]) == (0, 1)
    assert "Helped" in table
    assert "defaulting" not in table
    assert api.export(run, "model_calls")["enforced_by"].count() == 20
    api.publish(run, site=tmp_path / "site")
    assert "Helped" in (tmp_path / "site/index.html").read_text()


@pytest.mark.parametrize(("rounds_lost", "is_flagged"), [(1, False), (2, True)])
def test_an_entrant_that_loses_over_a_fifth_of_its_stops_is_flagged(
    played, tmp_path, rounds_lost, is_flagged
):
    def model(seen):
        is_lost = f"Round {rounds_lost + 1} of" not in seen.briefing
        return "Hm." if is_lost else call("choose", action="defect")

    _, run, table = played(model)
    assert api.status(run).set_index("entrant")["lost_stops"]["model"] == 4 * rounds_lost
    for by in ("game", None):
        flags = api.rate(run, **{"by": by} if by else {}).set_index("entrant")["flags"]
        assert ("defaulting" in flags["model"], "defaulting" in flags["dice"]) == (is_flagged, False)
    front = api.publish(run, site=tmp_path / "site").read_text()
    assert ("defaulting" in table, "defaulting" in front) == (is_flagged, is_flagged)
