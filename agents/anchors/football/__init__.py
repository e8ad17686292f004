"""Football's scripted managers. They see the same views, and call the same tools, as any entrant."""

from arena.agents.anchors.football import expert, greedy, heuristic, house, pro, random_calls

__all__ = ["expert", "greedy", "heuristic", "house", "pro", "random_calls"]
