"""Prompts and rewards for TRL's `GRPOTrainer`: `pip install 'touchline-arena[trl]'`.

A prompt is one stop of a match that an anchor plays. The model takes that one stop over, so a group's
completions branch from one state, and meet the same luck.
"""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from copy import deepcopy
from statistics import fmean
from typing import Any

from datasets import Dataset

from arena.engine import BadInput
from arena.training.chat import ChatEnv


class Stops:
    """Makes prompts of a game's stops, and scores completions by playing on from them.

    Args:
        env: An environment with `tool_protocol="text"`.
        anchor: The anchor that plays the environment's seats before and after the model's stop.
    """

    def __init__(self, env: ChatEnv, anchor: str) -> None:
        self._env, self._anchor = deepcopy(env), anchor

    def dataset(self, seeds: Iterable[int]) -> Any:
        """Return a `train_dataset` of each stop's `prompt`, its `seed` and the `turns` before it.

        Args:
            seeds: The seeds of the matches to take the stops from.
        """
        rows, env = [], self._env
        for seed in seeds:
            env.reset(seed)
            turns = 0
            while not env.done:
                if env.tools:
                    raise BadInput('TRL runs native tools itself. Give the ChatEnv tool_protocol="text".')
                rows.append({"prompt": env.messages, "seed": seed, "turns": turns})
                env.end_stop(self._anchor)
                turns += 1
        return Dataset.from_list(rows)

    def score(
        self, completions: Sequence[Any], seed: Sequence[int], turns: Sequence[int], **_: Any
    ) -> list[float]:
        """Return the seat's final score after each completion, as one of TRL's `reward_funcs`.

        A stop left open goes to its default. A void match gets the mean of the rest of its group, so that it
        is neither sought nor shunned.

        Args:
            completions: The model's replies.
            seed: Each one's `seed` in the dataset.
            turns: Each one's `turns` in the dataset.
        """
        scores: list[float | None] = []
        for env, paid, completion in self._branches(completions, seed, turns):
            seat = env.seat
            paid = [*paid, env.step(completion)]
            if not env.stop_ended:
                paid.append(env.end_stop())
            while not env.done:
                paid.append(env.end_stop(self._anchor))
            scores.append(None if env.void else sum(each[seat] for each in paid))
        return _filled_with_means(scores, list(zip(seed, turns, strict=True)))

    def ends_stop(
        self, completions: Sequence[Any], seed: Sequence[int], turns: Sequence[int], **_: Any
    ) -> list[float]:
        """Return 1 for each completion that ends its stop with a legal call, and 0 for the others.

        It is one of TRL's `reward_funcs`, with the same arguments as `score`.
        """
        scores = []
        for env, _paid, completion in self._branches(completions, seed, turns):
            env.step(completion)
            scores.append(float(env.stop_ended and not env.gave_up))
        return scores

    def _branches(
        self, completions: Sequence[Any], seeds: Sequence[int], turns: Sequence[int]
    ) -> Iterable[tuple[ChatEnv, list[dict[int, float]], str]]:
        """Yield a copy at each completion's stop, with the rewards so far. A group's rows are adjacent."""
        reached, paid = None, []
        for completion, *place in zip(completions, seeds, turns, strict=True):
            if place != reached:
                self._env.reset(place[0])
                reached, paid = place, [self._env.end_stop(self._anchor) for _ in range(place[1])]
            yield deepcopy(self._env), paid, _as_text(completion)


def _as_text(completion: Any) -> str:
    """Return what the model wrote. TRL takes calls out of the text if the tokenizer can parse them."""
    if isinstance(completion, str):
        return completion
    message = completion[-1]
    calls = [call.get("function", call) for call in message.get("tool_calls") or ()]
    lines = [json.dumps({"tool": call["name"], "arguments": call.get("arguments")}) for call in calls]
    return "\n".join([message.get("content") or "", *lines])


def _filled_with_means(scores: Sequence[float | None], groups: Sequence[Hashable]) -> list[float]:
    known = defaultdict(list)
    for score, group in zip(scores, groups, strict=True):
        if score is not None:
            known[group].append(score)
    return [
        fmean(known[group] or [0.0]) if score is None else score
        for score, group in zip(scores, groups, strict=True)
    ]
