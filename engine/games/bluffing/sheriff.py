"""Merchants bring sealed bags past a sheriff, who pays for searching an honest one."""

from random import Random

from arena.engine.games.kit import (
    Briefing,
    Call,
    Move,
    Play,
    Several,
    Table,
    TalkingOptions,
    silent,
    table_game,
    talk,
)

SEATS, HONEST, CONTRABAND, FINE, AMENDS = 4, 3, 8, 4, 2
PACK = Move("pack", "Pack your bag in secret.", goods=("honest", "contraband"))
SEARCH = Move("search", "Name the merchants whose bags you search. The list may be empty.", players=list[str])


def rulebook(rules: TalkingOptions) -> str:
    return f"""There are four rounds, and each player is sheriff in one. The other three are merchants, and
    each secretly packs honest goods, worth {HONEST}, or contraband, worth {CONTRABAND}. After any talk, the
    sheriff chooses which bags to search. A bag that isn't searched earns its worth. Contraband that is found
    earns nothing, and its merchant pays the sheriff {FINE}. Honest goods that are searched earn their worth,
    and the sheriff pays their merchant {AMENDS}. Then all bags are shown. No promise binds. Your score is
    your sum."""


def play(table: Table, rules: TalkingOptions) -> Play:
    table.best_joint = SEATS * (SEATS - 1) * CONTRABAND
    for number in table.rounds(SEATS):
        sheriff = table.players[number - 1]
        merchants = table.others(sheriff)
        table.announce("sheriff", f"{sheriff} is sheriff.", sheriff=sheriff)
        packed = yield from table.ask_all(merchants, "Pack your bag.", PACK.offer(), seen_by=())
        bags = {merchant: call["goods"] for merchant, call in packed.items()}
        for merchant, goods in bags.items():
            table.mark(merchant, "bluff", goods == "contraband")
        yield from talk(table, rules)
        searches = [
            SEARCH.offer(players=Several(among=tuple(merchants), count=count)) for count in range(SEATS)
        ]
        searched = (yield from table.ask(sheriff, "Whose bags do you search?", *searches))["players"]
        table.mark(sheriff, "trust", 1 - len(searched) / len(merchants))
        table.reveal(
            "bags", f"The bags: {', '.join(f'{m} {goods}' for m, goods in bags.items())}.", bags=bags
        )

        gains = {sheriff: 0}
        for merchant, goods in bags.items():
            worth, to_sheriff = HONEST if goods == "honest" else CONTRABAND, 0
            if merchant in searched:
                worth, to_sheriff = (HONEST, -AMENDS) if goods == "honest" else (0, FINE)
            gains[merchant] = worth - to_sheriff
            gains[sheriff] += to_sheriff
        table.pay(gains)


@silent
def heuristic(view: Briefing, rng: Random) -> Call:
    """Smuggles while searches have been rare, and searches whoever hasn't always been honest."""
    if view.offer(PACK):
        searches = [len(made.arguments["players"]) for made in view.moves(SEARCH)]
        rate = (sum(searches) + 1) / (len(searches) * (SEATS - 1) + 2)
        smuggling_pays = CONTRABAND * (1 - rate) - FINE * rate > HONEST + AMENDS * rate
        return PACK(goods="contraband" if smuggling_pays else "honest")
    bags = [told.facts["bags"] for told in view.notices("bags")]
    return SEARCH(players=[m for m in view.others if {bag[m] for bag in bags if m in bag} != {"honest"}])


GAMES = [
    table_game(
        "social/sheriff",
        "Smuggle past the sheriff, and take a turn as one.",
        seats=SEATS,
        options=TalkingOptions,
        rulebook=rulebook,
        moves=[PACK, SEARCH],
        play=play,
        most_stops=lambda rules: SEATS * (2 + SEATS * rules.speeches),
        strategies={"heuristic": heuristic},
        constants={"honest": HONEST, "contraband": CONTRABAND, "fine": FINE, "amends": AMENDS},
    )
]
