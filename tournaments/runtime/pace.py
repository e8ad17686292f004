"""Estimates how long a run has left, from how fast it has gone."""

# Too little progress gives a wild estimate.
_LEAST_SHARE = 0.01


class Pace:
    """The progress of one sitting, in matches. What was played before it says nothing of the pace."""

    def __init__(self, played: float, now: float) -> None:
        self._played_before = self._played = played
        self._began_at = self._moved_at = now

    def seconds_left(self, played: float, total: int, now: float) -> float | None:
        """Return the estimate as of the last progress, or None once a standstill has outlasted it."""
        if played != self._played:
            self._played, self._moved_at = played, now
        if (gained := played - self._played_before) < _LEAST_SHARE * total:
            return None
        left = (self._moved_at - self._began_at) * (total - played) / gained
        return left if now - self._moved_at < left else None
