import json
import pickle
from dataclasses import FrozenInstanceError
from typing import Annotated, Literal, NamedTuple

import numpy as np
import pytest
from pydantic import Field

from arena.engine import Match, Refused, Table, View, tool
from tests.toy_game import AUCTION, Rules


@tool()
def order(
    world,
    seat,
    *,
    count: Annotated[int, "How many.", Field(ge=1, le=9)],
    size: Literal["small", "large"] | None = None,
    ids: list[int] | None = None,
    share: float = 1.0,
):
    """Order some
    balls."""


class Row(NamedTuple):
    id: int
    name: str
    fit: bool


class Squad(View):
    cash: int
    warning: str | None = None
    players: Table[Row]


def test_the_schema_is_flat_and_minimal():
    assert order.spec.description == "Order some balls."
    assert order.spec.parameters == {
        "type": "object",
        "properties": {
            "count": {"type": "integer", "description": "How many."},
            "size": {"type": "string", "enum": ["small", "large"]},
            "ids": {"type": "array", "items": {"type": "integer"}},
            "share": {"type": "number"},
        },
        "required": ["count"],
    }


def test_unambiguous_arguments_are_read():
    assert order.validate({"count": "3", "size": None, "ids": ["1", 2.0]}) == {"count": 3, "ids": [1, 2]}


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        ({}, "count: Field required"),
        ({"cuont": 1}, "Did you mean 'count'"),
        ({"count": True}, "not true or false"),
        ({"count": 1.5}, "count"),
        ({"count": 10}, "less than or equal to 9"),
        ({"count": 1, "share": float("nan")}, "finite"),
        ({"count": 1, "size": "huge"}, "'small' or 'large'"),
    ],
)
def test_other_arguments_are_refused_with_a_hint(arguments, hint):
    with pytest.raises(Refused, match=hint):
        order.validate(arguments)


def test_a_budget_counts_accepted_calls_for_each_seat_and_stop():
    match = Match(AUCTION, 1, Rules())
    with pytest.raises(Refused, match="no argument"):
        match.call(0, "look", {"closely": 1})
    match.call(0, "look", {})
    match.call(0, "look", {})
    with pytest.raises(Refused, match="all 2 query calls"):
        match.call(0, "look", {})
    match.call(1, "look", {})
    match.close_stop()
    match.call(0, "look", {})


def test_a_view_is_read_only_data_json_and_text():
    ids = np.array([4, 7])
    squad = Squad(cash=5, players=Table(Row, id=ids, name=["Ode", "Bax"], fit=[True, False]))
    ids[0] = 99
    assert squad["cash"] == squad.cash == 5
    assert squad.players["id"] == (4, 7)
    assert squad.players[1].name == squad.players[1]["name"] == "Bax"
    assert json.loads(json.dumps(squad.to_json()))["players"][0] == {"id": 4, "name": "Ode", "fit": True}
    assert str(squad) == "cash: 5\nplayers:\nid|name|fit\n4|Ode|yes\n7|Bax|no"
    assert pickle.loads(pickle.dumps(squad)) == squad
    with pytest.raises(FrozenInstanceError):
        squad.cash = 6


def test_a_view_may_take_its_fields_by_position():
    class Named(View):
        name: str

    class Bid(Named, kw_only=False):
        amount: int
        unit: str = "chips"

    assert Bid(3, name="Ash") == Bid(name="Ash", amount=3, unit="chips")
    with pytest.raises(TypeError):
        Named("Ash")
