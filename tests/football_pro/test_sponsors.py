"""The expert takes a seat over from a manager who left it few sponsors to choose from."""

import asyncio
from types import SimpleNamespace

from arena.agents.anchors.football.expert.business import choose_sponsor
from arena.engine.football.briefing import SponsorRow


def test_it_takes_a_long_contract_if_the_yearly_ones_have_been_turned_down():
    calls = []

    async def call(tool, **arguments):
        calls.append(arguments)

    briefing = SimpleNamespace(confidence=60, sponsors=[SponsorRow(7, 9_000, 0, 3)])
    asyncio.run(choose_sponsor(SimpleNamespace(briefing=briefing, call=call)))
    assert calls == [{"offer_id": 7, "action": "accept"}]
