"""Four growers plant trees that take years to bear, and sell into one market."""

from orchard import anchors
from orchard.world import ORCHARD

# Importing the anchors registers them.
__all__ = ["ORCHARD", "anchors"]
