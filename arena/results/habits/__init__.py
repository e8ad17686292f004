"""Finds the kinds of decision that cost an entrant most over a whole run.

`seasons` replays a match with the reference as an `understudy`, and freezes it as each season begins.
`swapping` plays such a season again with one kind of decision handed over, `tally` adds the seasons up, and
`run_review` gathers it all.
"""
