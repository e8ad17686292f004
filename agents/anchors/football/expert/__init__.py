"""The best legal play that we can write, and the same play with true abilities.

Only tables and basic arithmetic are used, so that the same calls are made on every machine.
"""

from arena.agents.anchors.football.expert.manager import Expert, Oracle
from arena.agents.anchors.football.expert.skills import Skills

__all__ = ["Expert", "Oracle", "Skills"]
