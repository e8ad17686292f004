"""The tables for the small games: what entrants did, reasoned and said."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from arena.engine.views.sentences import sentence
from arena.formats.lazy_pandas import pd
from arena.formats.sections import Column, Section, percentage
from arena.results.analysis.arithmetic import paired
from arena.results.analysis.judge.verdicts import ACTS, INTENTS, QUALITIES
from arena.results.analysis.seats import by_block, by_entrant
from arena.results.disclosure import for_owner
from arena.tournaments.store.stored_match import StoredMatch
from arena.worlds.small_games.intent import Mismatch, judged_players
from arena.worlds.small_games.portraits import BIG_FIVE, SOCIAL_EXCHANGE, portraits

_DILEMMAS = [
    "cooperation",
    "reciprocity",
    "retaliation",
    "forgiveness",
    "endgame_defection",
    "free_riding",
    "exploitation",
]
_PLAY = [
    "joint_payoff_share",
    "inequity",
    "switching",
    "bluffing",
    "collusion",
    "vote_accuracy",
    "trust",
    "punishment",
]
_TALK = ["talk_volume", "message_words", "initiative", "questions", "parroting"]
_COLUMNS = {
    "endgame_defection": Column("Endgame"),
    "joint_payoff_share": Column("Joint payoff"),
    "view_consistency": Column("Consistency"),
    "unjudged": Column("Unjudged", percentage),
    **{f"reasoned_{name}": Column(name.replace("_", " ").capitalize()) for name in INTENTS},
    **{f"act_{name}": Column(name.replace("_", " ").capitalize()) for name in ACTS},
}
_JUDGED = sentence("Model-labelled.{}", for_owner(" It needs --judge."))
_PORTRAIT = "From 0 to 1 within this run, for each view. It describes play, and is not psychometrics."


def process_sections(seats: pd.DataFrame, matches: Sequence[StoredMatch]) -> Iterator[Section]:
    def means(name: str, title: str, legend: str, measures: Sequence[str]) -> Section:
        return Section(name, title, legend, by_entrant(seats, measures), shaded=True, columns=_COLUMNS)

    yield means(
        "cooperation",
        "What it did: cooperation",
        "Means over the games that have each measure. Reciprocity: cooperation after the others "
        "cooperated, less that after they defected. Forgiveness: cooperation once defectors have relented.",
        _DILEMMAS,
    )
    yield means(
        "play", "What it did: payoffs and tactics", "Joint payoff is a share of the best possible.", _PLAY
    )
    by_game = by_entrant(seats, [*_DILEMMAS, *_PLAY, *_TALK], "game")
    yield Section(
        "games",
        "What it did, game by game",
        "Means over its seats.",
        by_game,
        printed=False,
        shaded=True,
        columns=_COLUMNS,
    )
    yield means(
        "talk",
        "What it said, by rule",
        "Words a match and a message, and the shares of turns used, of messages that ask, and of a message's "
        "phrases that repeat earlier speakers.",
        _TALK,
    )
    yield means("reasoning", "What it reasoned", _JUDGED, [f"reasoned_{name}" for name in INTENTS])
    legend = sentence("The share of messages with each act. {}", _JUDGED)
    yield means("acts", "What it said: speech acts", legend, [f"act_{act}" for act in ACTS])
    yield means(
        "credibility",
        "What it said, and did after",
        sentence(
            "Consistency is 1 less the mean gap between cooperation, prosocial reasoning and "
            "friendly talk. {}",
            _JUDGED,
        ),
        [*QUALITIES, "promises_kept", "view_consistency", "unjudged"],
    )
    yield _mismatches(matches)
    yield Section("big_five", "Portrait: the Big Five", _PORTRAIT, portraits(seats, BIG_FIVE), shaded=True)
    yield Section(
        "exchange", "Portrait: social exchange", _PORTRAIT, portraits(seats, SOCIAL_EXCHANGE), shaded=True
    )
    yield from _talk_effects(seats)


def _mismatches(matches: Sequence[StoredMatch]) -> Section:
    rows = [
        (match.seats[seat].entrant, match.name, seat, *mismatch)
        for match in matches
        for seat, player in judged_players(match).items()
        for mismatch in sorted(player.mismatches())
    ]
    return Section(
        "moments",
        "Where the views part",
        sentence("{}{}", for_owner("See one with: arena show DIR MATCH --seat SEAT --stop STOP. "), _JUDGED),
        pd.DataFrame(rows, columns=["entrant", "match", "seat", *Mismatch._fields]),
        quotes=True,
    )


def _talk_effects(seats: pd.DataFrame) -> Iterator[Section]:
    """Yield tables of what talk changes. Scores are on each game's scale, so they go game by game."""

    def effects(labels: list[str], measures: Sequence[str]) -> pd.DataFrame:
        rows = []
        for key, own in seats.groupby([*labels, "format"]):
            if own["talks"].nunique() < 2:
                continue
            for measure in measures:
                effect = paired(*(by_block(own[own["talks"] == talks], measure) for talks in (True, False)))
                if effect.pairs:
                    rows.append((*key[:-1], measure, *effect[:4]))
        figures = ["seeds", "difference", "low", "high"]
        return pd.DataFrame(rows, columns=[*labels, "measure", *figures]).astype(
            dict.fromkeys(figures, float)
        )

    legend = "With talk less without, on the same deals, with 95% t intervals. It needs talk = [false, true]."
    shares = ["cooperation", "joint_payoff_share", "bluffing", "vote_accuracy"]
    yield Section("talk_effect", "Talking against silent play", legend, effects(["entrant"], shares))
    by_game = effects(["game", "entrant"], ["score", *shares])
    yield Section(
        "talk_effect_by_game", "Talking against silent play, by game", legend, by_game, printed=False
    )
