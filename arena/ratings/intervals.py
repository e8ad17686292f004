"""95% intervals for the ratings of one connected group.

The method is the jackknife over folds, with Student's t. It measures how much folds disagree, so it is
falsely sure of an entrant whose folds cannot disagree or happen not to. Those get a bound from a sign
test instead, or none.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, stdtrit

from arena.ratings import fit
from arena.ratings.folds import Floats, Folds, Ints, Mask

# The chance of missing on each side. A run that is looked at again and again gets a smaller one.
TAIL = 0.025
# In logits; about 35,000 Elo.
_FARTHEST_SHIFT = 200.0


def critical_t(blocks: Floats, tail: float = TAIL) -> Floats:
    return np.asarray(stdtrit(np.maximum(blocks - 1, 1), 1 - tail))


@dataclass(frozen=True)
class Jackknife:
    folds: Folds
    theta: Floats
    # A row of θ for each fold left out. None if there is one fold, or a refit has no finite answer.
    refits: Floats | None
    # The labels of `fit.groups` for each fold left out.
    groups_without: list[Ints]
    tail: float

    @cached_property
    def effective_blocks(self) -> Floats:
        """Kish's count for each entrant: its folds if they weigh the same, and fewer if not."""
        games = self.folds.games
        return np.asarray(games.sum(axis=0) ** 2 / (games**2).sum(axis=0))

    @cached_property
    def covariance(self) -> Floats:
        if self.refits is None:
            return np.full((len(self.theta), len(self.theta)), np.nan)
        deviations = self.refits - self.refits.mean(axis=0)
        return np.asarray(deviations.T @ deviations * (1 - 1 / len(deviations)))

    @cached_property
    def gap_errors(self) -> Floats:
        """The standard error of θi − θj."""
        variance = np.diag(self.covariance)
        return np.asarray(np.sqrt(np.maximum(variance[:, None] + variance - 2 * self.covariance, 0)))

    @cached_property
    def linked(self) -> Mask:
        """Whether i and j stay connected whichever fold is left out. If not, one block sets their gap."""
        linked = np.ones((len(self.theta), len(self.theta)), dtype=bool)
        for labels in self.groups_without:
            linked &= labels[:, None] == labels
        return linked

    @cached_property
    def same_tier(self) -> Mask:
        labels = fit.tiers(self.folds.total)
        return np.asarray(labels[:, None] == labels)

    @cached_property
    def constant(self) -> Mask:
        """Entrants that took the same share of their games against their own tier in every fold."""
        return np.array([_all_equal(_shares(self.folds, i, tier)) for i, tier in enumerate(self.same_tier)])


def jackknife(folds: Folds, prior: float, tail: float = TAIL) -> Jackknife:
    theta = fit.strengths(folds.total, prior)
    every_fold = range(len(folds.wins))
    can_refit = len(every_fold) > 1 and (
        prior > 0 or not any(fit.tiers(folds.without(fold)).any() for fold in every_fold)
    )
    refits = (
        np.array([fit.strengths(folds.without(f), prior, theta) for f in every_fold]) if can_refit else None
    )
    return Jackknife(folds, theta, refits, [fit.groups(folds.without(fold)) for fold in every_fold], tail)


def kin_of(related: Mask, reference: int | None) -> Mask:
    """The entrants that hold the scale in place: the reference's kin, or else kin that are a majority."""
    return related[reference] if reference is not None else np.asarray(related.sum(axis=1) > len(related) / 2)


def margins(knife: Jackknife, reference: int | None) -> tuple[Floats, Floats]:
    """How far below and above its rating each entrant's interval reaches, in logits. NaN is no bound."""
    blocks = knife.effective_blocks
    if reference is None:
        margin = critical_t(blocks, knife.tail) * np.sqrt(np.diag(knife.covariance))
    else:
        margin = critical_t(np.minimum(blocks, blocks[reference]), knife.tail) * knife.gap_errors[reference]
    core, linked = kin_of(knife.same_tier, reference), kin_of(knife.linked, reference)
    below = np.where(core & linked, margin, np.nan)
    above = below.copy()

    size = len(margin)
    # Without a reference, an entrant that moves takes the mean a little way along with it.
    scale = 1 if reference is not None else 1 - 1 / size
    rivals = core if core.any() else np.ones(size, dtype=bool)
    for entrant in np.flatnonzero(linked):
        shares = _shares(knife.folds, entrant, rivals)
        if entrant != reference and len(shares) > 1 and _all_equal(shares):
            down, up = _sign_test_margins(knife, entrant, rivals, shares)
            below[entrant] = np.maximum(down * scale, np.nan_to_num(below[entrant]))
            above[entrant] = np.maximum(up * scale, np.nan_to_num(above[entrant]))
    return below, above


def margins_from_mean(knife: Jackknife) -> tuple[Floats, Floats]:
    """`margins` with no reference, allowing for the doubt that ratings set by the prior put on the mean.

    A winless entrant is winless in every refit, so the jackknife takes its place as certain. If it truly
    stands at its sign-test bound, the mean is higher, and everyone else is that much lower against it.
    The two doubts add in quadrature, a side at a time.
    """
    below, above = margins(knife, None)
    core = kin_of(knife.same_tier, None)
    rise, fall = (np.nansum(side[~core]) / (len(core) - 1) for side in (above, below))
    return np.where(core, np.hypot(below, rise), below), np.where(core, np.hypot(above, fall), above)


def _shares(folds: Folds, entrant: int | np.intp, rivals: Mask) -> Floats:
    """The share of its games against these rivals that the entrant won, in each fold where it met one."""
    won = folds.wins[:, entrant, rivals].sum(axis=1)
    played = won + folds.wins[:, rivals, entrant].sum(axis=1)
    return np.asarray(won[played > 0] / played[played > 0])


def _all_equal(shares: Floats) -> bool:
    return bool((np.abs(shares - shares[:1]) < 1e-9).all())


def _sign_test_margins(
    knife: Jackknife, entrant: np.intp, rivals: Mask, shares: Floats
) -> tuple[float, float]:
    """Margins for an entrant with the same share in all of its k folds.

    If other results had a chance above 1 − tail^(1/k), k folds would very likely have shown one. At worst
    those results are all losses and at best all wins, which bounds the true share, and so the rating.
    """
    unseen = 1 - knife.tail ** (1 / len(shares))
    games = (knife.folds.total[entrant] + knife.folds.total[:, entrant]) * rivals
    gaps = knife.theta[entrant] - knife.theta

    def shift_to(share: float) -> float:
        def excess(shift: float) -> float:
            return float(np.average(expit(gaps + shift), weights=games)) - share

        return float(brentq(excess, -_FARTHEST_SHIFT, _FARTHEST_SHIFT))

    share = shares[0]
    down = -shift_to(share * (1 - unseen)) if share > 0 else np.nan
    up = shift_to(share + (1 - share) * unseen) if share < 1 else np.nan
    return down, up
