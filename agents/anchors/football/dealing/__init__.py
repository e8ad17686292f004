"""The scripted managers of `football-league`. They are part of its rules, since some play for the house."""

from arena.agents.anchors.football.dealing import diplomat, expert, house

__all__ = ["diplomat", "expert", "house"]
