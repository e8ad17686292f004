"""Everyone gives a clue to a word that one of them doesn't know."""

from random import Random

from arena.engine.games.hidden_role.words import PROPERTIES, QUESTIONS, TOPIC_OF, TOPICS, WORDS, fitting
from arena.engine.games.kit import (
    VOTE,
    Briefing,
    Call,
    Move,
    Play,
    Table,
    TalkingOptions,
    Words,
    deal_roles,
    holders,
    mark_accuracy,
    settle_by_lot,
    silent,
    table_game,
    talk,
    team_wins,
    vote,
)

ROLES = ("chameleon", "knower", "knower", "knower", "knower")
LONGEST_CLUE = 30
CLUE = Move("clue", "Give your clue to the secret word.", clue=Words())
GUESS = Move("guess", "As the chameleon, once caught, name the secret word.", word=str)


def rulebook(rules: TalkingOptions) -> str:
    return f"""All five players see a card of sixteen words. Four are knowers, and are told which is the
    secret word. The fifth is secretly the chameleon, and is not told. In turn, each gives one clue of at most
    {LONGEST_CLUE} characters. A knower's clue may not hold the word itself. After any talk, all vote at once,
    and whoever has the most votes is accused, by lot in a tie.

    The chameleon wins if another is accused. If it is accused itself it has one guess at the word, and wins
    if that is right. Otherwise the knowers win. Each winner scores 1, and the rest 0."""


def play(table: Table, rules: TalkingOptions) -> Play:
    deal_roles(table, ROLES, {"chameleon": "chameleon", "knower": "knowers"})
    (chameleon,) = holders(table, "chameleon")
    word = table.chance.one_of(WORDS, "word")
    card = TOPICS[TOPIC_OF[word]]
    table.reveal("card", f"The card ({TOPIC_OF[word]}): {', '.join(card)}.", words=card)
    for knower in holders(table, "knower"):
        table.reveal("word", f"The secret word: {word}.", to=[knower], word=word)
    for player in table.players:
        clue = Words(most_characters=LONGEST_CLUE, without="" if player == chameleon else word)
        yield from table.ask(player, "Give your clue.", CLUE.offer(clue=clue))
    yield from talk(table, rules)
    ballot = yield from vote(table, table.players, table.players, "Who is the chameleon?")
    mark_accuracy(table, ballot, [chameleon])
    if (accused := settle_by_lot(table, ballot.leaders)) != chameleon:
        return team_wins(table, "chameleon", f"{accused} is wrongly accused. The word was: {word}.")
    table.reveal("caught", f"{accused} is the chameleon, and has one guess.", player=accused)
    guess = yield from table.ask(chameleon, "Name the word.", GUESS.offer(word=card))
    return team_wins(table, "chameleon" if guess["word"] == word else "knowers", f"The word was: {word}.")


@silent
def heuristic(view: Briefing, rng: Random) -> Call:
    """Gives a property of the word, or of the likeliest one, and votes for whoever's clue doesn't fit."""
    clues = {said.player: said.text for said in reversed(view.messages())}
    told = view.notices("word")
    word = (
        told[0].facts["word"]
        if told
        else rng.choice(fitting(view.notices("card")[0].facts["words"], clues.values()))
    )
    if view.offer(CLUE):
        return CLUE(clue=rng.choice(PROPERTIES[word]))
    if view.offer(GUESS):
        return GUESS(word=word)
    return VOTE(
        player=min(view.others, key=lambda p: (clues.get(p) in PROPERTIES[word], clues.get(p) in QUESTIONS))
    )


GAMES = [
    table_game(
        "social/chameleon",
        "Give a clue to a word, or pretend that you know it.",
        seats=len(ROLES),
        options=TalkingOptions,
        rulebook=rulebook,
        moves=[CLUE, VOTE, GUESS],
        play=play,
        most_stops=lambda rules: len(ROLES) * (1 + rules.speeches) + 2,
        strategies={"heuristic": heuristic},
        teams=True,
        constants={"words": len(WORDS)},
    )
]
