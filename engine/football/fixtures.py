"""A round of fixtures, all eight at once. Arrays are indexed by seat, then by place in the eleven."""

from functools import cache

import numpy as np

from arena.engine.football import constants as c
from arena.engine.football.arithmetic import clamp, doubling_table
from arena.engine.football.club import Tactics
from arena.engine.football.events import FixtureEvent
from arena.engine.football.finance import take_matchday_money
from arena.engine.football.league import League
from arena.engine.football.parts import named
from arena.engine.football.players import KEEPER, Players, in_league, rows_where
from arena.engine.football.season import ELEVEN, rounds_before_next_stop
from arena.engine.football.selection import STAND_IN, pick_elevens, slots
from arena.engine.streams import Ints
from arena.engine.views.sentences import sentence

# The goal curve has an entry for each tenth of a point between an attack and the defence that it meets.
_STEPS = 10
_WIDEST = c.WIDEST_GAP * _STEPS
_EXPECTED_GOALS = np.concatenate(
    [
        doubling_table(-_WIDEST, -1, c.PAR_GOALS, c.GOALS_HALVE_EVERY * _STEPS),
        c.PAR_GOALS + c.GOALS_PER_POINT_OF_LEAD * np.arange(_WIDEST + 1) // _STEPS,
    ]
)
_ATTACK, _DEFENCE, _SCORING = map(np.array, (c.ATTACK_WEIGHTS, c.DEFENCE_WEIGHTS, c.SCORING_WEIGHTS))
_SEATS = np.arange(c.CLUBS)
_RATINGS = (1, 99)
_PRESSING_STEPS = {"low": -1, "medium": 0, "high": 1}


def play_round(league: League) -> None:
    results, players = league.results, league.players
    index = results.played
    tactics = [club.tactics for club in league.clubs]
    rows = np.array(pick_elevens(league, range(c.CLUBS)))
    roles = np.array([slots(plan.formation) for plan in tactics])
    strength = strengths(league, rows, roles)

    real, bonus = rows != STAND_IN, league.edition.bonus
    expected = expected_goals(
        strength + bonus(league, rows) * real if bonus else strength,
        roles,
        tactics,
        results.opponent[index],
        results.at_home[index],
        league.constants.pressing_edge,
    )
    expected = expected * league.constants.goal_rate // 100
    draws = league.luck["chances"].below(
        1000 * c.CHANCES, league.today, _SEATS[:, None], np.arange(c.CHANCES)
    )
    goals = _goals(draws, expected, results.opponent[index], league.constants.urgency_when_level)
    scorers = _scorers(league, tactics, goals)

    results.elevens[index] = np.where(real, players.id[rows], STAND_IN)
    results.scorers[index] = scorers
    results.ratings[index] = _ratings(league, rows, roles, strength, scorers)
    results.add_round(goals, tactics)

    starters = rows[real]
    players.starts[starters] += 1
    players.month_starts[starters] += 1
    players.goals[starters] += scorers[real]
    players.rating_total[starters] += results.ratings[index][real]
    margins = np.sign(goals - goals[results.opponent[index]])
    _injure(league, starters)
    _tire(league, starters)
    _move_morale(players, starters, margins, league.today)
    _report(league, index)


def strengths(league: League, rows: Ints, roles: Ints) -> Ints:
    """Return what each starter is worth today, in hundredths."""
    players = league.players
    strength: Ints = players.ability[rows] + players.form[rows]
    strength -= players.fatigue[rows] * c.POINT // league.constants.fatigue_per_point
    strength += (players.morale[rows] - c.MORALE_NEUTRAL) * c.POINT // c.MORALE_PER_POINT
    natural = players.position[rows]
    penalty = np.where((natural == KEEPER) | (roles == KEEPER), c.OUT_OF_GOAL, c.OUT_OF_POSITION)
    strength -= (natural != roles) * penalty * c.POINT
    strength[rows == STAND_IN] = c.STAND_IN_ABILITY * c.POINT
    return strength


def expected_goals(
    strength: Ints,
    roles: Ints,
    tactics: list[Tactics],
    opponent: Ints,
    at_home: Ints,
    pressing_edge: int = c.PRESSING_EDGE["high"],
) -> Ints:
    """Return the goals that each side expects, in thousandths."""
    edge = np.array(
        [
            pressing_edge * _PRESSING_STEPS[plan.pressing]
            + c.STYLE_EDGE * (c.STYLE_BEATS.get(plan.style) == tactics[rival].style)
            for plan, rival in zip(tactics, opponent.tolist(), strict=True)
        ]
    )
    edge += c.HOME_EDGE * at_home
    tilt = np.array([c.FORMATION_TILT[plan.formation] + c.INTENT_TILT[plan.intent] for plan in tactics])
    attack = _weighted_mean(strength, _ATTACK[roles]) + edge + tilt
    defence = _weighted_mean(strength, _DEFENCE[roles]) + edge - tilt
    gap = (attack - defence[opponent]) * _STEPS // c.POINT
    expected: Ints = _EXPECTED_GOALS[clamp(gap, -_WIDEST, _WIDEST) + _WIDEST]
    return expected


def expected_rating(players: Players, rows: Ints, strength: Ints) -> Ints:
    """Return each player's mean rating, which gains one for every two points of strength."""
    seeming: Ints = strength + players.rating_bias[rows]
    return c.RATING_BASE + (seeming + c.POINT) // (2 * c.POINT)


def _goals(draws: Ints, expected: Ints, opponent: Ints, when_level: int) -> Ints:
    """Return each side's goals. Late on, level sides ease off, and one that is a goal down pushes."""
    goals: Ints = (draws[:, c.LATE_CHANCES :] < expected[:, None]).sum(axis=1)
    lead = goals - goals[opponent]
    urgency = np.where(lead == 0, when_level, np.where(lead == -1, c.URGENCY_WHEN_CHASING, 100))
    goals += (100 * draws[:, : c.LATE_CHANCES] < (expected * urgency)[:, None]).sum(axis=1)
    return goals


def _weighted_mean(values: Ints, weights: Ints) -> Ints:
    mean: Ints = (values * weights).sum(axis=1) // weights.sum(axis=1)
    return mean


def _scorers(league: League, tactics: list[Tactics], goals: Ints) -> Ints:
    scorers = np.zeros((c.CLUBS, ELEVEN), dtype=np.int64)
    stream, today = league.luck["scorer"], league.today
    for seat, count in enumerate(goals.tolist()):
        lottery = _scoring_lottery(tactics[seat].formation)
        for goal in range(count):
            scorers[seat, lottery[stream.pick(len(lottery), today, seat, goal)]] += 1
    return scorers


@cache
def _scoring_lottery(formation: str) -> tuple[int, ...]:
    roles = enumerate(slots(formation))
    return tuple(slot for slot, position in roles for _ in range(c.SCORING_WEIGHTS[position]))


def _ratings(league: League, rows: Ints, roles: Ints, strength: Ints, scorers: Ints) -> Ints:
    # Only goals beyond his role's share lift a player, so ratings compare across positions and leagues.
    weights = _SCORING[roles]
    total = weights.sum(axis=1, keepdims=True)
    surplus = scorers * total - weights * scorers.sum(axis=1, keepdims=True)
    bonus = (c.RATING_PER_GOAL * surplus + total // 2) // total
    noise = league.luck["rating"].normal(c.RATING_NOISE, league.today, league.players.id[rows])
    ratings = clamp(expected_rating(league.players, rows, strength) + bonus + noise, *_RATINGS)
    ratings[rows == STAND_IN] = 0
    return ratings


def _injure(league: League, starters: Ints) -> None:
    players = league.players
    risk = c.INJURY_RISK + c.INJURY_RISK_PER_FATIGUE * players.fatigue[starters]
    hurt = league.luck["injury"].below(10_000, league.today, players.id[starters]) < risk
    for row in starters[hurt].tolist():
        player, seat = int(players.id[row]), int(players.place[row])
        days = c.INJURY_DAYS[league.luck["lay-off"].pick(len(c.INJURY_DAYS), league.today, player)]
        players.fit_on[row] = league.today + days
        if days >= league.constants.reported_injury:
            league.tell(seat, sentence("{} is injured for {} days.", named(players, row), days))
        missed = player in league.clubs[seat].lineup and rounds_before_next_stop(league.day)
        if missed and days >= c.SERIOUS_INJURY:
            league.alerted.add(seat)


def _tire(league: League, starters: Ints) -> None:
    players = league.players
    load = np.array([c.PRESSING_LOAD[club.tactics.pressing] for club in league.clubs])[
        players.place[starters]
    ]
    change = np.full(len(players.id), -c.FATIGUE_RESTED)
    change[starters] = np.where(players.position[starters] == KEEPER, load * c.KEEPER_LOAD // 100, load)
    players.fatigue = clamp(players.fatigue * (100 - c.FATIGUE_RECOVERED) // 100 + change, 0, 100)


def _move_morale(players: Players, starters: Ints, margins: Ints, today: int) -> None:
    seniors = rows_where(in_league(players.place))
    change = np.zeros_like(players.morale)
    change[seniors] = c.MORALE_PER_OMISSION * (players.fit_on[seniors] <= today)
    change[starters] = c.MORALE_PER_START
    change[seniors] += c.MORALE_PER_WIN * margins[players.place[seniors]]
    players.morale = clamp(players.morale + change, 0, 100)


def _report(league: League, index: int) -> None:
    results = league.results
    goals, opponent = results.goals[index].tolist(), results.opponent[index].tolist()
    for home in results.at_home[index].nonzero()[0].tolist():
        away = opponent[home]
        take_matchday_money(league, home, away, goals[home] - goals[away])
        league.events.append(
            FixtureEvent(
                season=league.season,
                round=index + 1,
                home=home,
                away=away,
                home_goals=goals[home],
                away_goals=goals[away],
            )
        )
