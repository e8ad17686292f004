"""What the evidence says of one connected group, in one form, whether wins or margins are the evidence."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from arena.engine.errors import BadInput
from arena.ratings import fit
from arena.ratings.comparisons import has_margins
from arena.ratings.folds import Floats, Folds, Mask, fold
from arena.ratings.intervals import TAIL, Jackknife, jackknife, kin_of, margins, margins_from_mean
from arena.ratings.margins import fit_margins
from arena.ratings.ranks import Ranking, blocks_to_add
from arena.text.wording import listing

# Keeps rounding from parting two entrants that always tie.
_ROUNDING = 1e-6


@dataclass(frozen=True)
class Verdict:
    """In logits, and in the order of the group's entrants."""

    theta: Floats
    # How far each interval reaches. NaN is no bound.
    below: Floats
    above: Floats
    # Whether i is clearly above j.
    leads: Mask
    # For the gap between each two: its standard error, and how far its interval reaches. NaN is unknown.
    gap_errors: Floats
    gap_radii: Floats
    # How many more blocks would show that the first of two is above the second. NaN if unknown.
    more_blocks: Callable[[int, int], float]
    flags: dict[str, Mask]
    notes: list[str] = field(default_factory=list)


def verdicts(
    comparisons: pd.DataFrame, prior: float = 1.0, anchor: str | None = None, tail: float = TAIL
) -> Iterator[tuple[Folds, Verdict]]:
    """For each group that results connect. The anchor's comes first, and then the largest."""
    if comparisons.empty:
        return
    folds = fold(comparisons)
    labels = fit.groups(folds.total)
    groups = [folds.among(labels == label) for label in np.unique(labels)]
    for group in sorted(groups, key=lambda group: (anchor not in group.entrants, -len(group.entrants))):
        reference = group.entrants.index(anchor) if anchor in group.entrants else None
        if has_margins(comparisons):
            own = comparisons[comparisons["winner"].isin(group.entrants)]
            yield group, _by_margins(own, group, reference, tail)
        else:
            yield group, _by_wins(group, prior, reference, tail)


def _by_margins(comparisons: pd.DataFrame, folds: Folds, reference: int | None, tail: float) -> Verdict:
    fitted = fit_margins(comparisons)
    gap_radii = fitted.gap_radii(tail)
    radii = fitted.radii(tail) if reference is None else gap_radii[reference]
    leads = fitted.gaps > gap_radii + _ROUNDING

    def more_blocks(upper: int, lower: int) -> float:
        pair = upper, lower

        def is_enough(growth: float) -> bool:
            critical = stdtrit(fitted.gap_freedom[pair] * growth, 1 - tail)
            return bool(fitted.gaps[pair] > critical * fitted.gap_errors[pair] / growth**0.5 + _ROUNDING)

        return 0 if leads[pair] else blocks_to_add(int(folds.blocks[[upper, lower]].min()), is_enough)

    flags = {"sparse": (folds.blocks == 1) & (len(folds.wins) > 1)}
    return Verdict(fitted.theta, radii, radii, leads, fitted.gap_errors, gap_radii, more_blocks, flags)


def _by_wins(folds: Folds, prior: float, reference: int | None, tail: float) -> Verdict:
    if prior == 0:
        _check_finite(folds)
    knife = jackknife(folds, prior, tail)
    below, above = margins_from_mean(knife) if reference is None else margins(knife, reference)
    ranking = Ranking(knife)
    unbeaten, winless = folds.total.sum(axis=0) == 0, folds.total.sum(axis=1) == 0
    flags = {
        "unbeaten": unbeaten,
        "winless": winless,
        "separated": ~kin_of(knife.same_tier, reference) & ~unbeaten & ~winless,
        "sparse": ~kin_of(knife.linked, reference) & (len(folds.wins) > 1),
    }
    return Verdict(
        knife.theta,
        below,
        above,
        ranking.leads,
        ranking.gap_errors,
        ranking.gap_radii,
        ranking.more_blocks,
        flags,
        _notes(knife, reference),
    )


def _check_finite(folds: Folds) -> None:
    labels = fit.tiers(folds.total)
    if labels.any():
        lost_outside = (folds.total * (labels[:, None] != labels)).any(axis=0)
        top = next(label for label in labels if not lost_outside[labels == label].any())
        names = [name for name, label in zip(folds.entrants, labels, strict=True) if label == top]
        raise BadInput(
            f"With --prior 0 there is no finite rating: {listing(names)} never lost to the rest of the "
            "field. Use a prior above 0."
        )


def _notes(knife: Jackknife, reference: int | None) -> list[str]:
    notes = []
    if knife.refits is None:
        notes.append(
            "With a prior of 0 there is no interval: without one of the blocks, a rating is infinite."
        )
    if reference is None and not knife.same_tier.all() and kin_of(knife.same_tier, None).any():
        notes.append(
            "Ratings that the prior sets also move the mean, and so everyone's level, which widens "
            "every interval. To hold the level still, --anchor an entrant that has no flag."
        )
    if reference is not None and not knife.same_tier[reference].all():
        notes.append(
            "Some entrants' results against the reference's tier all went one way, so they have one bound at "
            "most. A reference from the middle of the field gives more."
        )
    return notes
