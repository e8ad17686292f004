"""Which of a comparison file's columns hold what, and what its outcomes mean."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from shlex import quote as for_shell

from arena.engine.errors import BadInput, quote, suggest
from arena.sheets import column_name
from arena.text.wording import listing

BY_WINNER, BY_SCORES = ["model_a", "model_b", "winner"], ["model_a", "model_b", "score_a", "score_b"]
_LAYOUTS = (BY_WINNER, BY_SCORES, ["winner", "loser"])
_OPTIONAL = ["count", "block"]
_OURS = [*BY_WINNER, *BY_SCORES[2:], "loser", *_OPTIONAL]
# Rows that agree in one of these are seldom independent.
LIKELY_BLOCKS = [
    f"{thing}_id"
    for thing in ("question", "prompt", "conversation", "instruction", "task", "item", "example", "sample")
]
# Model A's share of the game, by the word in `winner` as `column_name` spells it.
_SHARES = {"model_a": 1.0, "model_b": 0.0} | dict.fromkeys(
    ("tie", "draw", "tie_bothbad", "both_bad", "tie_inconsistent"), 0.5
)
OUTCOMES = ["model_a", "model_b", "tie"]


@dataclass(frozen=True)
class Naming:
    """What `--column` and `--outcome` say."""

    # By our name, theirs.
    columns: Mapping[str, str] = field(default_factory=dict)
    # By their word, ours.
    outcomes: Mapping[str, str] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.columns or self.outcomes)

    def __post_init__(self) -> None:
        for ours in self.columns:
            if ours not in _OURS:
                raise BadInput(
                    f"--column takes OURS=THEIRS, and {quote(ours)} is not ours. {suggest(ours, _OURS)}"
                )
        if len(set(self._theirs.values())) < len(self.columns):
            raise BadInput("--column gives one of the file's columns two jobs.")
        for ours in self.outcomes.values():
            if column_name(ours) not in _SHARES:
                advice = suggest(ours, OUTCOMES)
                raise BadInput(f"--outcome takes THEIRS=OURS, and {quote(ours)} is not ours. {advice}")

    def choose(self, header: list[str]) -> list[str]:
        """The columns to read, or none if this is no header that will do."""
        found = self.in_header(header)
        for layout in _LAYOUTS:
            wanted = [ours for ours in (*layout, *_OPTIONAL) if ours in found]
            if {*layout, *self.columns} <= set(wanted):
                hints = [] if "block" in found else [name for name in LIKELY_BLOCKS if name in header][:1]
                return list(dict.fromkeys([*(found[ours] for ours in wanted), *hints]))
        return []

    def in_header(self, header: Iterable[str]) -> dict[str, str]:
        """By our name, the header's."""
        unclaimed = {ours: ours for ours in _OURS if ours not in self._theirs.values()}
        names = set(header)
        return {ours: theirs for ours, theirs in (unclaimed | self._theirs).items() if theirs in names}

    def share(self, word: str) -> float:
        """Model A's, or NaN if the word is no outcome."""
        # Not by `column_name`, to which A>B and A<B are the same.
        given = {_plain(str(theirs)): ours for theirs, ours in self.outcomes.items()}
        return _SHARES.get(column_name(given.get(_plain(word), word)), float("nan"))

    def explain(self, header: list[str]) -> str:
        """Why `choose` took nothing from this header, and what to add."""
        for ours, theirs in self._theirs.items():
            if theirs not in header:
                return f"there is no column {quote(self.columns[ours])}. {suggest(theirs, header)}"
        found = self.in_header(header)
        layout = BY_SCORES if {"score_a", "score_b"} & found.keys() else BY_WINNER
        if not (missing := [ours for ours in layout if ours not in found]):
            return "--column names both scores and a winner or loser. Choose one."
        spare = [name for name in header if name not in found.values()]
        guesses = map(for_shell, spare) if len(spare) == len(missing) else ["NAME"] * len(missing)
        options = " ".join(f"--column {ours}={theirs}" for ours, theirs in zip(missing, guesses, strict=True))
        return (
            "expected the columns model_a, model_b and winner, or winner and loser, but found "
            f"{listing(header) or 'none'}. Say which is which: {options}. In place of a winner, score_a and "
            "score_b will do."
        )

    @property
    def _theirs(self) -> dict[str, str]:
        return {ours: column_name(str(theirs)) for ours, theirs in self.columns.items()}


def _plain(outcome: str) -> str:
    """A column that holds a 0.5 is saved with 1.0 for its 1."""
    return outcome.strip().casefold().removesuffix(".0")
