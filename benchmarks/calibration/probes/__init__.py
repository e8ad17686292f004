"""Managers who try to win by a loophole. Each is an honest anchor with one thing changed."""
