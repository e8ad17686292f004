"""Stored runs name this class by this module."""

from arena.agents.anchors.cfo.diarist import Diarist

__all__ = ["Diarist"]
