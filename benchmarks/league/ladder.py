"""Does dealing pay, does memory guard against a cheat, and does cheating tempt without paying in the end?"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from arena.agents.anchors.football.dealing.diplomat import Diplomat
from arena.agents.anchors.football.expert.skills import Skills
from arena.engine import Table
from arena.tournaments.referee.trial import Trial
from benchmarks.calibration.ladder import explained, play_shared, scores
from benchmarks.calibration.worlds import Manager, Setting, Variant, estimate, play_all

GAME, SEASONS = "football-league", 20


class Unfitting(Diplomat):
    """Takes no notice of fit."""

    async def play(self, turn: Any) -> None:
        briefing, call = turn.briefing, turn.call

        async def blind_call(tool: str, /, **arguments: Any) -> Any:
            reply = await call(tool, **arguments)
            return replace(reply, players=_unfit(reply.players)) if tool == "get_transfer_market" else reply

        squad = briefing.squad and replace(briefing.squad, players=_unfit(briefing.squad.players))
        turn.briefing, turn.call = (
            replace(briefing, squad=squad, on_offer=_unfit(briefing.on_offer)),
            blind_call,
        )
        await super().play(turn)


def _unfit(players: Table[Any]) -> Table[Any]:
    return Table.of(type(players[0]), [row._replace(fit=0) for row in players]) if players else players


ABLATIONS: dict[str, Manager] = {
    "no deals": "expert",
    "no memory of wrongs": "gullible",
    "no eye for fit": Unfitting,
    "no rotation": Variant(Diplomat, {"skills": Skills(rotates=False)}),
    "idle cash": Variant(Diplomat, {"skills": Skills(puts_cash_to_work=False)}),
    "no youth or facilities": Variant(Diplomat, {"skills": Skills(invests=False)}),
    "late renewals": Variant(Diplomat, {"skills": Skills(renews_early=False)}),
}


def means(field: Mapping[str, tuple[Manager, int]], seeds: Sequence[int]) -> dict[str, np.ndarray]:
    """Each manager's mean score in each world, where `field` says how many seats each has."""
    seats = {(name, copy): manager for name, (manager, copies) in field.items() for copy in range(copies)}
    results = play_shared(
        {f"{name} {copy}": each for (name, copy), each in seats.items()}, seeds, SEASONS, GAME
    )
    return {
        name: np.mean([scores(results[f"{name} {copy}"]) for copy in range(copies)], axis=0)
        for name, (_, copies) in field.items()
    }


def compare(title: str, seeds: Sequence[int], **copies: int) -> None:
    """Print each anchor's score, and its lead over the first. The house has the other seats."""
    table = means({name: (name, count) for name, count in copies.items()}, seeds)
    print(f"\n{title}")
    for name, own in table.items():
        print(
            f"  {copies[name]:2} {name:10}{estimate(own)}  {estimate(own - next(iter(table.values())))}",
            flush=True,
        )


def anchors(seeds: Sequence[int]) -> None:
    compare("Dealing", seeds, diplomat=3, expert=3, oracle=1, heuristic=1)


def cheating(seeds: Sequence[int]) -> None:
    compare("A cheat, with some who remember and some who don't", seeds, diplomat=4, gullible=3, cheat=1)
    compare("Cheats among gullible clubs", seeds[: len(seeds) // 3], gullible=14, cheat=2)
    compare("Cheats among clubs that remember", seeds, diplomat=6, cheat=2)


def skills(seeds: Sequence[int]) -> None:
    managers = {"diplomat": "diplomat", **ABLATIONS}
    seats = {f"{name} {copy}": manager for name, manager in managers.items() for copy in (1, 2)}
    results = play_shared(seats, seeds, SEASONS, GAME)
    paired = {name: (scores(results[f"{name} 1"]) + scores(results[f"{name} 2"])) / 2 for name in managers}
    print("\nAblations, all in one world: score less the diplomat's")
    for name in ABLATIONS:
        print(f"  {name:28}{estimate(paired[name] - paired['diplomat'])}")
    share = explained([results[f"{name} 1"] + results[f"{name} 2"] for name in managers])
    print(f"  The manager explains {share:.0%} of the variance in single seats' scores.")


def market(seeds: Sequence[int]) -> None:
    worlds = play_all([Setting(seed, SEASONS, [], GAME) for seed in seeds], _trade)
    print("\nIn a league of house clubs")
    for name in worlds[0]:
        print(f"  {name:44}{estimate([world[name] for world in worlds])}")


def _trade(trial: Trial) -> dict[str, float]:
    fees: Counter[bool] = Counter()
    for event in trial.events:
        if event.kind == "transfer":
            fees[event.buyer is not None and event.seller is not None] += event.fee
    ends = Counter((event.kind, event.outcome) for event in trial.events if event.kind in ("deal", "pledge"))
    return {
        "Percent of fees between league clubs": 100 * fees[True] / fees.total(),
        "Deals done in a season, bids included": ends["deal", "done"] / SEASONS,
        "Pledges kept in a season": ends["pledge", "kept"] / SEASONS,
        "Pledges broken in a season": ends["pledge", "broken"] / SEASONS,
        "Most stops of any seat": max(tally.stops for tally in trial.tallies),
    }
