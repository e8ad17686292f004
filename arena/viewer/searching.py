"""What the search page shows."""

from collections.abc import Mapping, Sequence
from typing import Any

from arena.results.turns import TITLES
from arena.tournaments.store.search_index import FAILURES, MOST_HITS, Query, open_index
from arena.viewer.asking import BadRequest, one_of, whole_number
from arena.viewer.scratch import Scratch

_HITS_A_PAGE, _LONGEST_QUERY = 50, 500
_FAILURES = {"any": "any failure", "refusal": "a refused call", "slips": "a slip", "lost": "a lost stop"}


def search(scratch: Scratch, entrants: Sequence[str], asked: Mapping[str, str]) -> dict[str, Any]:
    """Return the values of the search page, with the hits if anything is asked for."""
    failure, page = one_of(asked, "failure", _FAILURES, "failure"), whole_number(asked, "page", 1)
    query = Query(
        asked.get("words", "").strip(),
        one_of(asked, "kind", TITLES.keys(), "kind of text"),
        asked.get("tool", ""),
        one_of(asked, "entrant", entrants, "entrant"),
        whole_number(asked, "season", 0),
        FAILURES if failure == "any" else (failure,) if failure else (),
    )
    if len(query.words) > _LONGEST_QUERY:
        raise BadRequest(f"A search takes at most {_LONGEST_QUERY} characters, not {len(query.words):,}.")
    # Before the hits, so that a page never calls itself complete too soon.
    report = scratch.report("indexing")
    first = (page - 1) * _HITS_A_PAGE
    with open_index(scratch.index) as index:
        found, hits = index.search(query, slice(first, first + _HITS_A_PAGE)) if any(query) else (None, [])
        choices = {
            "kind": TITLES,
            "tool": {tool: tool for tool in (*index.tools(), query.tool) if tool},
            "entrant": {entrant: entrant for entrant in entrants},
            "season": {
                str(each): str(each) for each in (*range(1, index.seasons() + 1), query.season) if each
            },
            "failure": _FAILURES,
        }
    return {
        "choices": choices,
        "found": found,
        "most": MOST_HITS,
        "hits": hits,
        "page": page,
        "has_more": first + _HITS_A_PAGE < min(found or 0, MOST_HITS),
        "indexed": report.get("share", 0),
    }
