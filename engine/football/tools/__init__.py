"""The tools of a football manager. The list is the same at every stop, so providers can cache it."""

from arena.engine.football.tools import club, drafting, reports, scouts, team, trading

TOOLS = (
    reports.get_club_overview,
    scouts.get_squad,
    scouts.get_player,
    reports.get_league_table,
    reports.get_fixtures,
    reports.get_match_report,
    scouts.get_transfer_market,
    reports.get_finances,
    scouts.get_youth_academy,
    reports.get_history,
    reports.get_inbox,
    team.set_lineup,
    team.set_tactics,
    trading.make_transfer_offer,
    trading.respond_to_offer,
    trading.offer_contract,
    trading.list_player,
    team.release_player,
    team.promote_youth,
    club.invest,
    club.set_standing_order,
    drafting.get_draft_pool,
    drafting.submit_draft,
    club.advance,
)
