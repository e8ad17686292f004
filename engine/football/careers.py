"""How players come into the world, grow, decline and leave it."""

import numpy as np

from arena.engine.football import constants as c
from arena.engine.football.arithmetic import between
from arena.engine.football.contracts import sign
from arena.engine.football.events import ArrivalEvent, DepartureEvent
from arena.engine.football.fixtures import expected_rating
from arena.engine.football.league import League
from arena.engine.football.parts import SETBACK, named
from arena.engine.football.players import (
    ABROAD,
    ACADEMY,
    FREE,
    Mask,
    Players,
    in_league,
    new_players,
    rows_where,
    within_range,
)
from arena.engine.football.scouting import appraise, reputation
from arena.engine.streams import Ints
from arena.engine.views.sentences import sentence

# Each season has a block of ids, split by purpose. An id, and the luck keyed by it, is thus never shifted by
# how many players somebody else needed. The block before the first season's is the draft's.
IDS_A_SEASON = 1_000
_INTAKE_IDS, _FREE_AGENT_IDS, _JOURNEYMAN_IDS, _FOREIGN_IDS, _STAR_IDS = 0, 100, 200, 500, 900


def populate(league: League) -> None:
    """Create the players outside the league as the match begins."""
    _add_foreigners(league, c.FOREIGN_PLAYERS, (c.FOREIGN_COHORT_AGES[0], c.RETIREMENT_AGE - 3))
    _add_free_agents(league)


def develop(league: League) -> None:
    """Apply a month's growth, decline, form and morale."""
    players, luck = league.players, league.luck
    abroad = players.place >= ABROAD
    in_academy = (players.place >= ACADEMY) & ~abroad
    levels = np.array([club.levels["training"] for club in league.clubs])
    training = np.where(abroad, c.FOREIGN_TRAINING_LEVEL, 1)
    at_a_club = (players.place >= 0) & ~abroad
    training[at_a_club] = levels[players.place[at_a_club] % ACADEMY]
    if league.results.played and league.day <= c.SEASON_END:
        _play_abroad(league, rows_where(abroad))
        players.month_starts[in_academy] = c.ACADEMY_MONTHLY_STARTS

    pace = c.GROWTH_BASE + c.GROWTH_PER_TRAINING_LEVEL * (training - 1)
    pace += c.GROWTH_PER_START * np.minimum(players.month_starts, c.GROWTH_STARTS_COUNTED)
    growth = (players.potential - players.ability) * pace // 1000 * (players.age < c.PEAK_AGE)
    decline = c.DECLINE_PER_YEAR * np.maximum(players.age - c.DECLINE_AGE + 1, 0)
    decline = decline * (100 - c.DECLINE_SAVED_PER_TRAINING_LEVEL * (training - 1)) // 100
    drift = luck["drift"].normal(c.MONTHLY_DRIFT, league.today, players.id) - decline
    players.ability = within_range(players.ability + growth + drift)
    players.potential = np.maximum(within_range(players.potential + drift), players.ability)
    players.month_starts[:] = 0

    fresh_form = luck["form"].normal(c.FORM_DEVIATION, league.today, players.id)
    players.form = players.form * c.FORM_KEPT // 100 + fresh_form
    morale = c.MORALE_NEUTRAL + ((players.morale - c.MORALE_NEUTRAL) * c.MORALE_KEPT + 50) // 100
    players.morale = np.maximum(morale + c.MORALE_WHILE_LISTED * (players.listed_at > 0), 0)
    appraise(players, league.price_index)


def take_in_youths(league: League) -> None:
    talents, most = [], league.constants.youth_budget_talent * c.POINT
    for club in league.clubs:
        bought = most * club.youth_fund // (club.youth_fund + c.YOUTH_BUDGET_HALFWAY)
        taught = c.INTAKE_TALENT_PER_ACADEMY_LEVEL * (club.levels["academy"] - 1)
        talents.append((c.INTAKE_TALENT + taught) * c.POINT + bought)
        club.youth_fund = 0
        league.tell(club.seat, f"{c.INTAKE_SIZE} youths have joined the academy.")
    seats = np.repeat(np.arange(c.CLUBS), c.INTAKE_SIZE)
    ids = _ids(league, _INTAKE_IDS, len(seats))
    talent, deviation = np.array(talents)[seats], league.constants.intake_deviation
    _add(
        league,
        new_players(
            league.luck, ids, place=ACADEMY + seats, age=c.INTAKE_AGE, talent=talent, deviation=deviation
        ),
    )


def age_players(league: League) -> None:
    """Age everybody, end contracts, and replace those who leave the game, as a season begins."""
    players = league.players
    unsigned = players.place == FREE
    years_to_peak = np.maximum(c.PEAK_AGE - players.age, 1)[:, None]
    players.promise_bias = players.promise_bias * (years_to_peak - 1) // years_to_peak
    players.age += 1
    retired = players.age >= c.RETIREMENT_AGE
    _end_contracts(league, retired)

    players.last_starts, players.last_rating_total = players.starts, players.rating_total
    players.starts, players.rating_total, players.goals, players.fatigue, players.snubs = np.zeros(
        (5, len(players.id)), dtype=np.int64
    )
    players.give = league.luck["give"].below(c.MOST_GIVE + 1, league.season, players.id)

    staying = ~(retired | unsigned)
    # Lots thin the foreign market. Dropping the weakest would raise its quality year after year.
    abroad = rows_where(staying & (players.place >= ABROAD))
    lots = np.argsort(league.luck["thinning"].below(2**62, league.season, players.id[abroad]), kind="stable")
    staying[abroad[lots[c.FOREIGN_PLAYERS - c.FOREIGN_COHORT :]]] = False
    league.players = players.select(rows_where(staying))
    _add_foreigners(league, c.FOREIGN_COHORT, c.FOREIGN_COHORT_AGES)
    _add_free_agents(league)


def send_abroad(league: League, rows: Ints) -> None:
    players = league.players
    players.place[rows] = ABROAD + league.luck["foreign club"].below(c.FOREIGN_CLUBS, players.id[rows])


def close_summer_window(league: League) -> None:
    """Send the better free agents abroad, and make up the squads that are too small."""
    players = league.players
    wanted = reputation(players) >= c.WANTED_ABROAD_REPUTATION * c.POINT
    send_abroad(league, rows_where(wanted & (players.place == FREE)))
    for seat in range(c.CLUBS):
        if (missing := c.SMALLEST_SQUAD - len(league.squad(seat))) > 0:
            _add_journeymen(league, seat, missing)


def _end_contracts(league: League, retired: Mask) -> None:
    players = league.players
    expired = in_league(players.place) & (players.until < league.season)
    for row in rows_where(expired).tolist():
        seat, how = int(players.place[row]), "retired" if retired[row] else "expired"
        facts = {"value": int(players.value[row]), "starts": int(players.starts[row])}
        league.record(DepartureEvent, seat, player=int(players.id[row]), how=how, **facts)
        if retired[row]:
            league.tell(seat, sentence("{} retired.", named(players, row)))
        else:
            league.tell(seat, sentence("{} left: his contract ended.", named(players, row), topic=SETBACK))
    too_old = (players.place >= ACADEMY) & (players.place < ABROAD) & (players.age >= c.ACADEMY_LEAVING_AGE)
    for row in rows_where(too_old).tolist():
        news = sentence("{} outgrew the academy and left.", named(players, row))
        league.tell(int(players.place[row]) - ACADEMY, news)
    leaving = expired | too_old
    players.place[leaving] = FREE
    players.listed_at[leaving] = 0


def _play_abroad(league: League, rows: Ints) -> None:
    """Give foreign players a month's ratings, as telling as the league's, without playing fixtures."""
    players = league.players
    strength = players.ability[rows] + players.form[rows] - c.FOREIGN_FATIGUE * c.POINT // c.FATIGUE_PER_POINT
    games = np.arange(c.FOREIGN_MONTHLY_STARTS)
    noise = league.luck["foreign rating"].normal(c.RATING_NOISE, league.today, players.id[rows, None], games)
    players.rating_total[rows] += (expected_rating(players, rows, strength)[:, None] + noise).sum(axis=1)
    players.starts[rows] += c.FOREIGN_MONTHLY_STARTS
    players.month_starts[rows] = c.FOREIGN_MONTHLY_STARTS


def add_stars(league: League, count: int, age: int, talent: int, deviation: int) -> Ints:
    """Add a season's outstanding newcomers to the foreign clubs, and return their ids."""
    ids = _ids(league, _STAR_IDS, count)
    clubs = ABROAD + league.luck["foreign club"].below(c.FOREIGN_CLUBS, ids)
    _add(league, new_players(league.luck, ids, place=clubs, age=age, talent=talent, deviation=deviation))
    return ids


def _add_foreigners(league: League, count: int, ages: tuple[int, int]) -> None:
    ids = _ids(league, _FOREIGN_IDS, count)
    clubs = ABROAD + league.luck["foreign club"].below(c.FOREIGN_CLUBS, ids)
    age = between(league.luck["age"], ages, ids)
    _add(league, new_players(league.luck, ids, place=clubs, age=age, talent=c.FOREIGN_TALENT * c.POINT))


def _add_free_agents(league: League) -> None:
    ids = _ids(league, _FREE_AGENT_IDS, c.FREE_AGENT_COHORT)
    age = between(league.luck["age"], c.FREE_AGENT_AGES, ids)
    _add(league, new_players(league.luck, ids, place=FREE, age=age, talent=c.FREE_AGENT_TALENT * c.POINT))


def _add_journeymen(league: League, seat: int, count: int) -> None:
    ids = _ids(league, _JOURNEYMAN_IDS + seat * c.SMALLEST_SQUAD, count)
    age = between(league.luck["age"], (c.DECLINE_AGE, c.FREE_AGENT_AGES[1]), ids)
    journeymen = new_players(league.luck, ids, place=seat, age=age, talent=c.JOURNEYMAN_TALENT * c.POINT)
    have = np.bincount(league.players.position[league.squad(seat)], minlength=len(c.POSITIONS))
    gaps = np.repeat(np.arange(len(c.POSITIONS)), np.maximum(np.array(c.SMALLEST_SHAPE) - have, 0))
    journeymen.position = gaps[:count]
    _add(league, journeymen)
    players = league.players
    for player in ids.tolist():
        row = players.row_of[player]
        sign(league, row, seat, int(players.going_wage[row]), years=0)
        league.record(ArrivalEvent, seat, player=player, how="stopgap", value=int(players.value[row]))
    news = "The squad was too small, so the board signed {} weak players for the season."
    league.tell(seat, sentence(news, count, topic=SETBACK))


def _ids(league: League, offset: int, count: int) -> Ints:
    return league.season * IDS_A_SEASON + offset + np.arange(count)


def _add(league: League, newcomers: Players) -> None:
    newcomers.joined[:] = league.today
    for mechanic in league.mechanics:
        mechanic.add_players(league, newcomers)
    league.players = league.players.plus(newcomers)
    appraise(league.players, league.price_index)
