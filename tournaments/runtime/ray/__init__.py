"""The Ray backend: match workers, entrant actors, and the relay between them."""
