"""What makes a page of the site one of the viewer's."""

from collections.abc import Mapping
from typing import Any

_OWN_PAGES = {"live": "Live", "search": "Search", "compare": "Compare"}


def as_live(navigation: Mapping[str, str]) -> dict[str, Any]:
    """Return the values that every page needs, given the published site's own links."""
    return {"is_live": True, "navigation": {**_OWN_PAGES, **navigation}}
