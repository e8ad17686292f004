"""Plays a suite's deals in memory, on every core, and gives the measures that a run would."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any, NamedTuple

from arena.agents.anchors import anchors_for
from arena.engine.registry import find_game
from arena.experiments.bench import load_bench
from arena.ratings.suites.scoring import Measure
from arena.tournaments.config.suite import Suite, Task
from arena.tournaments.plan import MatchPlan, Occupant, anchor_occupant
from arena.tournaments.referee.trial import play_plan
from arena.tournaments.schedule.tasks import with_occupant
from benchmarks.pro.cost import Bill, metered
from benchmarks.suites.field import Player

# An anchor's name, or the `params` of a player.
Entrant = str | Mapping[str, Any]


class Played(NamedTuple):
    # The score, and the details of the outcome.
    figures: dict[str, Any]
    bill: Bill


def play(
    suite: Suite, entrants: Sequence[Entrant], *, is_metered: bool = False
) -> list[dict[str, list[Played]]]:
    """Return, for each entrant, each task's deals."""
    starts = load_bench({"entrants": [{"name": "any", "agent": "random"}]}, suite).starts
    tasks = {task.name: task for task in suite.tasks}
    jobs = [(tasks[start.variant], start, entrant) for entrant in entrants for start in starts]
    with ProcessPoolExecutor() as pool:
        played = iter(pool.map(partial(_play, is_metered), jobs, chunksize=4))
        results: list[dict[str, list[Played]]] = [{name: [] for name in tasks} for _ in entrants]
        for own in results:
            for start in starts:
                own[start.variant].append(next(played))
    return results


def measures(
    suite: Suite, own: Mapping[str, list[Played]], *references: Mapping[str, list[Played]]
) -> list[Measure]:
    """Return an entrant's measures, given its deals, those of `random` and those of the best anchor."""
    return [
        Measure.model_construct(
            task=task.name,
            skill=skill,
            **{
                key: [deal.figures[name] for deal in deals[task.name]]
                for key, deals in zip(("own", "random", "best"), (own, *references), strict=True)
            },
        )
        for task in suite.tasks
        for skill, name in task.skills.items()
    ]


def _play(is_metered: bool, job: tuple[Task, MatchPlan, Entrant]) -> Played:
    task, start, entrant = job
    game, bill = find_game(start.game, start.revision), Bill()
    if isinstance(entrant, str) and not is_metered:
        occupant, player = anchor_occupant(game, "it", task.anchor(entrant)), None
    else:
        occupant = Occupant("it", "anchor")
        is_anchor = isinstance(entrant, str)
        player = (
            anchors_for(game)[task.anchor(entrant)].agent_class if is_anchor else partial(Player, **entrant)
        )
    plan = with_occupant(game, start, occupant)
    seat = plan.seats.index(occupant)
    classes = {seat: metered(player, bill) if is_metered else player} if player else {}
    outcome = play_plan(game, plan, classes).outcomes[seat]
    return Played({**outcome.details, "score": float(outcome.score)}, bill)
