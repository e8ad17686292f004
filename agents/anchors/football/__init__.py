"""Football's scripted managers. They see the same views, and call the same tools, as any entrant."""

from arena.agents.anchors.football import dealing, expert, greedy, heuristic, house, pro, random_calls

__all__ = ["dealing", "expert", "greedy", "heuristic", "house", "pro", "random_calls"]
