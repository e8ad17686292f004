"""One match, stop by stop, with no I/O."""
