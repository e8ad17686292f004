"""Games of sharing, trust and bargaining."""
