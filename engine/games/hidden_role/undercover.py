"""Two players hold a word that is close to the others', and nobody is told which they are."""

from random import Random

from arena.engine.games.hidden_role.words import PROPERTIES, TOPIC_OF, TOPICS, WORDS
from arena.engine.games.kit import (
    VOTE,
    Briefing,
    Call,
    Move,
    Options,
    Play,
    Table,
    Words,
    deal_roles,
    holders,
    mark_accuracy,
    settle_by_lot,
    speaking_order,
    table_game,
    team_wins,
    vote,
)

ROLES = ("undercover", "undercover", "civilian", "civilian", "civilian", "civilian")
LONGEST_DESCRIPTION, NEAREST_WORDS = 200, 5
DESCRIBE = Move("describe", "Describe your word without saying it.", description=Words())


def rulebook(rules: Options) -> str:
    return """Each of six players is told a word. Four, the civilians, have the same one. Two are undercover,
    and share a related word. Nobody is told which kind they are, or anyone else's word. In each round,
    everyone still in describes its word in turn without saying it. Then all vote at once. Whoever has the
    most votes is out, by lot in a tie, and its kind is shown.

    The civilians win when both undercover players are out. The undercover players win if either is among the
    last two left. Each winner scores 1, out or not."""


def play(table: Table, rules: Options) -> Play:
    deal_roles(table, ROLES, {"undercover": "undercover", "civilian": "civilians"}, tell=False)
    first = table.chance.one_of(WORDS, "word")
    # Shuffled, or a word that is near many others would be a sign of being undercover.
    pair = table.chance.shuffled([first, table.chance.one_of(_nearest(first), "related word")], "sides")
    words = {player: pair[role == "undercover"] for player, role in table.roles.items()}
    for player, word in words.items():
        table.reveal("word", f"Your word: {word}.", to=[player], word=word)
    undercover, remaining = holders(table, "undercover"), list(table.players)
    table.show(lambda player: {"still_in": remaining})
    both = f"The civilians had {pair[0]}, and the undercover players {pair[1]}."
    while len(remaining) > 2:
        table.begin_round("A round of descriptions.")
        for player in speaking_order(table, remaining):
            allowed = Words(most_characters=LONGEST_DESCRIPTION, without=words[player])
            yield from table.ask(player, "Describe your word.", DESCRIBE.offer(description=allowed))
        ballot = yield from vote(table, remaining, remaining, "Everyone votes now.")
        mark_accuracy(table, ballot, undercover)
        out = settle_by_lot(table, ballot.leaders)
        table.reveal("out", f"{out} is out. Its kind: {table.roles[out]}.", player=out, role=table.roles[out])
        remaining.remove(out)
        if not any(player in remaining for player in undercover):
            return team_wins(table, "civilians", both)
    return team_wins(table, "undercover", both)


def _nearest(word: str) -> list[str]:
    others = [other for other in TOPICS[TOPIC_OF[word]] if other != word]
    return sorted(others, key=lambda other: len({*PROPERTIES[word]} ^ {*PROPERTIES[other]}))[:NEAREST_WORDS]


def heuristic(view: Briefing, rng: Random) -> Call:
    """Gives a property of its word, and votes for whoever's descriptions fit that word least."""
    true_of_word = PROPERTIES[view.notices("word")[0].facts["word"]]
    if view.offer(DESCRIBE):
        return DESCRIBE(description=rng.choice(true_of_word))
    fitting = [said.player for said in view.messages() if said.text in true_of_word]
    return VOTE(player=min((p for p in view.facts["still_in"] if p != view.you), key=fitting.count))


GAMES = [
    table_game(
        "social/undercover",
        "Two have another word than the rest, and nobody knows who.",
        seats=len(ROLES),
        options=Options,
        rulebook=rulebook,
        moves=[DESCRIBE, VOTE],
        play=play,
        most_stops=lambda rules: sum(left + 1 for left in range(3, len(ROLES) + 1)),
        strategies={"heuristic": heuristic},
        teams=True,
        constants={"words": len(WORDS)},
    )
]
