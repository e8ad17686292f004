"""The CFO world's anchors."""

from arena.agents.anchors.cfo import blind, heuristic, oracle, pro

__all__ = ["blind", "heuristic", "oracle", "pro"]
