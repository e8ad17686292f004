"""The static site. It reads recorded facts only, and needs no server and nothing from elsewhere."""

from arena.site.building import publish

__all__ = ["publish"]
