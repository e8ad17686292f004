"""Scores on a suite: one number for each entrant, on a scale that two scripts fix."""
