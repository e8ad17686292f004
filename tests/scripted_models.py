"""Scripted models that play any built-in game at a cost of their own, and bill as a provider would."""

import json
import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from random import Random
from typing import Any

from tests.model_server import Answer, Call, Seen
from tests.tokens import count_tokens

HABITS = "batches", "dawdles", "thinks"
# gpt-5.4-mini's.
PRICE = {"input": 0.75, "cached_input": 0.075, "output": 4.5}
_QUERIES = (
    *("get_squad", "get_transfer_market", "get_finances", "get_league_table", "get_inbox", "get_fixtures"),
    *("get_club_overview", "get_youth_academy", "verify_cash", "review_records", "forecast_cash"),
)
_OFFER = re.compile(r"^- (\w+)\((.*)\)$", re.MULTILINE)
_SENTENCE = "I have weighed what each of you did so far, and this seems best. "
# As at OpenAI: a shorter start is never cached, and a longer one is cached in whole blocks.
_SHORTEST_CACHED, _CACHE_BLOCK = 1_024, 128

_tokens = lru_cache(maxsize=20_000)(count_tokens)


@dataclass
class ScriptedModel:
    """A model for `ModelServer`. What it does at a stop is drawn from the stop's briefing and its `seed`."""

    # At a stop of a long world: the mean of its steps before the last, and its queries in each.
    steps: float = 2
    queries: int = 1
    # The mean tokens of thought before a reply. They vary from one to the next by a factor of about two.
    thinking: float = 0
    # The share of stops at which it adds to its notes, and the sentences that it speaks at a table.
    notes: float = 0
    talk: int = 0
    is_cached: bool = False
    seed: int = 0
    _starts: set[int] = field(default_factory=set, repr=False)

    def __call__(self, seen: Seen) -> Answer:
        rng = Random(f"{self.seed} {seen.step} {seen.briefing}")
        calls = self._manage(seen, rng) if "advance" in seen.tools else [self._move(seen, rng)]
        thought = round(self.thinking * rng.lognormvariate(-0.18, 0.6))
        written = thought + sum(10 + _tokens(json.dumps(call.arguments)) for call in calls)
        return Answer(calls=calls, usage=(*self._prompt_tokens(seen), written))

    def _manage(self, seen: Seen, rng: Random) -> list[Call]:
        # A later round goes on in the same conversation, after the call that ended the last.
        names = [call.name for call in seen.calls]
        since = names[::-1].index("advance") if "advance" in names else len(names)
        plan = Random(f"{self.seed} {names.count('advance')} {seen.briefing}")
        steps = round(self.steps * plan.uniform(0.3, 1.7) / (2 if "advance" in names else 1))
        if since < steps * self.queries:
            known = [name for name in _QUERIES if name in seen.tools]
            return [Call(rng.choice(known)) for _ in range(self.queries)]
        noted = [Call("append_note", {"text": _SENTENCE * 2})] if plan.random() < self.notes else []
        return [*noted, Call("advance")]

    def _move(self, seen: Seen, rng: Random) -> Call:
        name, choices = rng.choice(_OFFER.findall(seen.briefing.rpartition("Call one of:")[2]))
        pairs = (each.split(": ", 1) for each in choices.split("; ") if each)
        return Call(name, {argument: self._choose(among, rng) for argument, among in pairs})

    def _choose(self, among: str, rng: Random) -> object:
        if longest := re.match(r"your words, at most ([\d,]+)", among):
            return (_SENTENCE * self.talk or "Yes.")[: int(longest[1].replace(",", ""))]
        if bounds := re.fullmatch(r"(-?\d+) to (-?\d+)", among):
            return rng.randint(int(bounds[1]), int(bounds[2]))
        if several := re.fullmatch(r"a list of (\d+) from (.*)", among):
            return rng.sample(several[2].split(", "), int(several[1]))
        chosen = rng.choice(among.split(" | "))
        return int(chosen) if chosen.isdigit() else chosen

    def _prompt_tokens(self, seen: Seen) -> tuple[int, int]:
        """Count the prompt with a real tokenizer, and the start of it that an earlier prompt had too."""
        parts = [json.dumps(seen.body["tools"])]
        for message in seen.body["messages"]:
            parts += f"{message.get('content')}{message.get('tool_calls', '')}".split("\n\n")
        lengths = list(accumulate(map(_tokens, parts)))
        starts = list(accumulate(map(hash, parts), lambda before, part: hash((before, part))))
        known = max((n for n, start in zip(lengths, starts, strict=True) if start in self._starts), default=0)
        self._starts.update(starts)
        is_read = self.is_cached and known >= _SHORTEST_CACHED
        return lengths[-1], known - known % _CACHE_BLOCK if is_read else 0


def drawn(kind: str, seed: int, *, is_cached: bool) -> ScriptedModel:
    """Return a model that batches, dawdles or thinks at length, with its other habits drawn from `seed`."""
    rng = Random(f"{kind} {seed}")
    own = {
        "batches": {"steps": rng.uniform(0.8, 1.6), "queries": rng.randint(3, 6)},
        "dawdles": {"steps": rng.uniform(6, 14), "thinking": rng.uniform(0, 100)},
        "thinks": {"steps": rng.uniform(1, 4), "thinking": rng.uniform(1_500, 6_000)},
    }[kind]
    notes, talk = rng.choice([0, 0.3, 1]), rng.randint(0, 6)
    return ScriptedModel(**own, notes=notes, talk=talk, is_cached=is_cached, seed=seed)


def alone(keys: dict[str, Any], seeds: list[int], base_url: str, **own: Any) -> dict[str, Any]:
    """Return a solo tournament with these `keys`, whose one entrant is the model at `base_url`."""
    entrant = {"name": "model", "model": "openai/local", "base_url": base_url, "price": PRICE, **own}
    return {"name": "estimate", "format": "solo", "seeds": seeds, "entrants": [entrant], **keys}
