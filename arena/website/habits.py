"""An entrant's stored habits, as its page shows them."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from arena.results.adapters.base import Card
from arena.tournaments.store.stored_match import StoredMatch

_TEMPLATE = Path(__file__).with_name("templates") / "habits.html"


def habit_cards(entrant: str, matches: Iterable[StoredMatch], *, transcripts: bool) -> Iterator[Card]:
    """Yield a card for each game of each review that rests only on these matches, whose play may be shown."""
    by_run: dict[Path, list[StoredMatch]] = {}
    for match in matches:
        by_run.setdefault(match.folder, []).append(match)
    for own in by_run.values():
        names = {match.id: match.name for match in own}
        if (review := own[0].habits().get(entrant)) and set(review.match_ids) <= names.keys():
            pages = dict(zip(review.matches, map(names.get, review.match_ids), strict=True))
            for game, method in review.methods.items():
                data = {
                    "game": game,
                    "habits": [habit for habit in review.habits if habit.game == game],
                    "in_all": review.in_all[game].replace("`", ""),
                    "pages": pages,
                    "method": method.replace("`", ""),
                    "transcripts": transcripts,
                }
                yield Card(_TEMPLATE, data)
