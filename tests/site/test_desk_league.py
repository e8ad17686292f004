"""Dealing at the desk of `football-league`, in a real browser, among rivals who follow a script."""

import asyncio
import re
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from arena import Monitor
from arena.agents.anchors.football.dealing.house import Elite
from arena.agents.errors import Paused
from arena.engine.football.names import CLUB_NAMES
from arena.play.desks import own_desk
from arena.play.invited import play_invited
from arena.tournaments.schedule.guests import Invitation
from tests.site.conftest import HOSTILE_TEXT
from tests.site.desk import card, draft, field, go_on, press, tab, wait

WORDS = f"{HOSTILE_TEXT.replace(chr(0x2028), ' ')} get_squad 15750"


class Script:
    """Every rival takes what it is offered, unless asked to haggle, and then breaks its pledges to pay."""

    person = seller = None

    async def play(self, turn):
        briefing = turn.briefing
        if (briefing.club, briefing.season, briefing.stop) == (self.seller, 1, "preseason"):
            await self.offer(turn)
        for deal in briefing.deals:
            if deal.message == "Haggle":
                terms = {"give": list(deal.give), "ask": 1500, "they_pledge": ["pay 2500"]}
                await turn.call("propose_deal", club=deal.club, counters=deal.deal_id, **terms)
            else:
                await turn.call("answer_deal", deal_id=deal.deal_id, action="accept")
        for row in briefing.pledges:
            if row.giver == "you" and row.pledge.startswith("pay"):
                await turn.call("settle_pledge", pledge_id=row.pledge_id, action="break")

    async def offer(self, turn):
        first, second = sorted(turn.briefing.squad.players, key=lambda player: player.value)[:2]
        await turn.call(
            "propose_deal",
            club=self.person,
            give=[first.id],
            ask=3000,
            we_pledge=["pay 1234"],
            claims=[f"{first.id} ability 91"],
            message=WORDS,
        )
        await turn.call("propose_deal", club=self.person, ask=300, reports=[f"{second.id} ability 17"])
        third = next(club for club in CLUB_NAMES if club not in (self.person, self.seller))
        await turn.call("make_claims", claims=[f"{third} cheated"])


@contextmanager
def among_scripts(page, folder, script):
    """Serve the desk from a thread of this process, where the house can be given the script."""
    address, leaving = Future(), Future()

    async def attend(guest, is_played):
        script.person, script.seller = CLUB_NAMES[guest.seat], CLUB_NAMES[guest.seat - 1]
        async with own_desk(guest, is_played, 0) as served:
            address.set_result(served)
            await asyncio.wrap_future(leaving)
        raise Paused("the test is over.")

    def serve():
        invitation = Invitation("football-league", "human", "human", options={"seasons": 3})
        with pytest.raises(Paused, match="the test is over"):
            play_invited(invitation, folder, attend, Monitor())

    with ThreadPoolExecutor() as pool:
        serving = pool.submit(serve)
        serving.add_done_callback(lambda _: address.done() or address.set_exception(serving.exception()))
        try:
            page.goto(address.result())
            wait(page)
            yield
        finally:
            page.goto("about:blank")
            leaving.set_result(None)
        serving.result()


@pytest.fixture
def script(page, tmp_path, monkeypatch):
    script = Script()
    monkeypatch.setattr(Elite, "play", lambda agent, turn: script.play(turn))
    with among_scripts(page, tmp_path, script):
        draft(page)
        yield script


def go_to(page, season, date):
    while not re.match(f"Season {season} of 3 · {date} ·", page.locator(".eyebrow").text_content()):
        go_on(page)


def is_plain(page):
    """Tell whether the page fits its window, and shows no id, bare sum or name of a tool."""
    text = page.locator("main").inner_text().replace(WORDS, "")
    assert not re.findall(r".*(?:_|(?<![\d.,])\d{4}|undefined|null|NaN|false).*", text)
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def pick(page, title, action, row=-1):
    box = card(page, title).get_by_role("checkbox", name=re.compile(f"^{action} ")).nth(row)
    box.check()
    return box.get_attribute("aria-label").removeprefix(f"{action} ")


def test_a_person_deals_through_a_window_and_then_breaks_a_pledge_and_votes(page, script):
    page.set_viewport_size({"width": 390, "height": 800})
    rival = CLUB_NAMES[CLUB_NAMES.index(script.person) - 2]
    expect(page.locator(".eyebrow")).to_contain_text("Round 1 of 3")
    tab(page, "Deals")
    press(page, f"Propose to {rival}")
    wanted = pick(page, f"{rival}'s players", "Get")
    field(page, "You pay").fill("900000")
    field(page, "A word").fill("Haggle")
    press(page, "Send proposal")
    expect(page.locator(".bar-line .problem")).to_contain_text("can't spend 900.0M")
    field(page, "You pay").fill("1000")
    press(page, "Send proposal")
    expect(card(page, "Your proposals")).to_contain_text(f"They give {wanted}, you pay 1.0M.")
    assert is_plain(page)

    go_on(page)
    expect(page.locator(".eyebrow")).to_contain_text("Round 2 of 3")
    expect(card(page, "Dealings")).to_contain_text(re.compile(rf"{script.seller} says that \w+ cheated\."))
    press(page, "Continue")
    expect(page.locator("dialog")).to_contain_text("2 proposals have no answer, and will lapse.")
    press(page, "Go back")
    tab(page, "Deals")
    offer, report = card(page, f"Proposal from {script.seller}").all()
    expect(report.get_by_role("button")).to_have_text(["Accept", "Reject"])
    sold = offer.locator("button.link").inner_text()
    binding, pledged, claimed, words = offer.locator("dd").all_inner_texts()
    assert (binding, pledged) == (
        f"They give {sold}, you pay 3.0M.",
        "They pledge to pay 1.234M in season 2.",
    )
    assert (claimed, words) == (f"{sold} has ability 91.", WORDS)
    assert "17" not in report.inner_text()
    expect(card(page, "Your proposals")).to_contain_text("they answer in this round")
    assert is_plain(page)
    press(page, "Counter")
    expect(page.get_by_role("checkbox", name=f"Get {sold}", exact=True)).to_be_checked()
    expect(field(page, "You pay")).to_have_value("3000")
    expect(field(page, "Sum")).to_have_value("1234")
    press(page, "Send counter")
    press(page, f"Withdraw the proposal to {script.seller}")
    expect(offer.locator(".flag")).to_have_count(0)
    press(page, "Counter")
    field(page, "You pay").fill("2000")
    press(page, "Later")
    press(page, "Counter")
    press(page, "Send counter")
    expect(offer.locator(".flag")).to_have_text("countered")

    go_on(page)
    expect(page.locator(".eyebrow")).to_contain_text("Round 3 of 3")
    tab(page, "Deals")
    counter = card(page, f"Proposal from {rival}")
    expect(counter).to_contain_text("You pledge to pay 2.5M in season 2.")
    expect(counter.get_by_role("button", name="Counter")).to_have_count(0)
    press(page, "Reject", counter)
    press(page, "Accept", counter)
    expect(counter.locator(".flag")).to_have_text("accepted")

    go_on(page)
    expect(card(page, "Inbox")).to_contain_text(
        f"Deal done with {rival}: they give {wanted}, you pay 1.5M, you pledge to pay 2.5M"
    )
    expect(card(page, "Inbox")).to_contain_text(
        f"Deal done with {script.seller}: they give {sold}, you pay 2.0M"
    )
    tab(page, "Squad")
    assert {wanted, sold} <= set(page.locator("button.link").all_inner_texts())

    go_to(page, 2, "1 Jul")
    expect(card(page, "Under Deals")).to_contain_text(f"to {rival} to pay 2.5M in season 2 falls due")
    tab(page, "Deals")
    press(page, "Waive")
    press(page, "Hold")
    press(page, "Break")
    assert sorted(card(page, "Open pledges").locator(".flag").all_inner_texts()) == ["held", "to be broken"]
    assert is_plain(page)
    go_on(page)
    expect(card(page, "Inbox")).to_contain_text(f"Your pledge to {rival} to pay 2.5M in season 2 was broken")
    expect(card(page, "Dealings")).to_contain_text(
        f"{script.seller} broke its pledge to pay 1.234M in season 2."
    )

    go_to(page, 2, "1 Jan")
    expect(card(page, "Dealings").filter(has_text="broke")).to_have_count(0)
    tab(page, "Deals")
    press(page, "Vote no")
    press(page, "Vote yes")
    assert is_plain(page)
    for _ in range(3):
        go_on(page)
        if (told := card(page, "Inbox").inner_text()).count("against"):
            break
    assert "With 1 for and 0 against, the league will have merit shares" in told


def test_loans_pledges_and_claims_are_picked_and_an_auction_is_won(page, script):
    tab(page, "Deals")
    auction = card(page, "Auction")
    star, rival = (
        auction.locator("button.link").inner_text(),
        auction.locator("dd").nth(1).inner_text().split()[0],
    )
    field(page, "Bid").fill(field(page, "Bid").get_attribute("min"))
    press(page, "Place bid")
    press(page, "Withdraw bid")
    expect(auction.locator("dd").last).to_have_text("None")
    field(page, "Bid").fill("61000")
    press(page, "Place bid")
    expect(auction.locator("dd").last).to_have_text("61.0M")

    press(page, f"Propose to {rival}")
    lent = pick(page, "Your players", "Lend")
    for action in ("Give", "Lend"):
        page.get_by_role("checkbox", name=f"{action} {lent}", exact=True).check()
    expect(page.locator(".bar-line strong")).to_have_text(f"With {rival}, binding: you lend {lent}")
    ability = page.locator(".picked [data-of=Ability]").inner_text().split()[0]
    for name in (
        "Add a claim",
        "Add a claim",
        "Add a sealed report",
        "Add a pledge of yours",
        "Ask for a pledge",
    ):
        press(page, name)
    expect(field(card(page, "Claims"), "Figure").first).to_have_value(ability)
    field(card(page, "Claims"), "Figure").first.fill("95")
    ours, theirs = card(page, "Pledges").locator(".row").all()
    field(ours, "Pledge").select_option(label="Sell a player later")
    field(ours, "Player").select_option(index=1)
    field(ours, "Price").fill("4000")
    field(ours, "Due").select_option(label="Season 3")
    field(theirs, "Pledge").select_option(label="Stay out of the auction")
    page.reload()
    wait(page)
    assert is_plain(page)
    press(page, "Send proposal")
    terms = card(page, "Your proposals").locator("dd").all_inner_texts()
    assert terms[0] == f"You lend {lent}."
    pledged = (
        rf"You pledge to sell [\w ]+ for 4.0M in season 3, they pledge to stay out of the auction of {star}\."
    )
    assert re.fullmatch(pledged, terms[1])
    assert terms[2].startswith(f"{lent} has ability 95.")
    assert terms[3].startswith(f"{star} has ability ")

    press(page, "Add a claim")
    field(page, "About").select_option(label=f"{script.seller} (the club)")
    field(page, "Claim").select_option(label="It was honest")
    press(page, "Send claims")
    expect(card(page, "Make claims")).to_contain_text(f"To every club: {script.seller} was honest.")

    tab(page, "Market")
    field(page, "Type").select_option(label="Fits your system")
    field(page, "Source").select_option(label="League")
    field(page, "Max value").fill("5000")
    press(page, "Search")
    (kind,) = set(page.locator("td[data-of=Type]").all_inner_texts())
    assert re.fullmatch(r"\w+ \+\d", kind)
    row = page.locator("tbody tr").filter(has_not_text=rival).first
    name, club = row.locator("button.link").inner_text(), row.locator("[data-of=Club]").inner_text()
    press(page, "Propose a deal for ", row)
    expect(page.locator(".bar-line strong")).to_have_text(f"With {club}, binding: they give {name}")
    for row in range(4):
        pick(page, "Your players", "Give", row)
    press(page, "Send proposal")
    expect(page.locator(".bar-line .problem")).to_have_text("In one deal you can give at most 3 players.")
    for box in card(page, "Your players").get_by_role("checkbox", checked=True).element_handles():
        box.uncheck()
    press(page, "Send proposal")
    press(page, f"Withdraw the proposal to {club}")
    expect(card(page, "Your proposals").locator(".tool")).to_have_count(1)

    go_on(page)
    go_on(page)
    tab(page, "Deals")
    expect(auction).to_contain_text(f"{rival} has given you a pledge to stay out of the auction of {star}.")
    go_on(page)
    expect(card(page, "Inbox")).to_contain_text(f"{script.person} won {star} at auction")
    tab(page, "Squad")
    expect(card(page, "Out on loan")).to_contain_text(f"{lent}, at {rival}")
    press(page, star)
    expect(page.locator("dialog")).to_contain_text(re.compile(r"Type\w+: [+−]?\d here"))
    page.keyboard.press("Escape")
    tab(page, "Table")
    assert page.locator(".ours [data-of=System]").inner_text() == kind.split()[0]
    tab(page, "Finances")
    expect(card(page, "Finances")).to_contain_text(re.compile(r"Owners' reserve\d"))
