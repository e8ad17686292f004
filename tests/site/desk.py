"""Sits at the page of `arena play`, as a person does."""

import re
import signal
import subprocess
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.commands import ARENA, query


@contextmanager
def serving(game, folder, *more):
    command = [ARENA, "play", game, "--out", folder, *more]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            server.address = server.stdout.readline().strip()
            yield server
        finally:
            server.send_signal(signal.SIGTERM)
            server.printed = server.stdout.read()


@contextmanager
def sitting(page, game, folder, *options):
    with serving(game, folder, *(word for option in options for word in ("--option", option))) as server:
        page.goto(server.address)
        wait(page)
        yield server


def wait(page):
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")


def button(scope, name):
    """A name that ends with a space is the start of one."""
    pattern = re.compile(f"^{re.escape(name)}{'' if name.endswith(' ') else '$'}")
    return scope.get_by_role("button", name=pattern, disabled=False).first


def press(page, name, scope=None):
    button(scope or page, name).click()
    wait(page)


def tab(page, name):
    page.get_by_role("link", name=name, exact=True).click()
    expect(page.locator(".tabs [aria-current]")).to_have_text(name)
    wait(page)


def card(page, title):
    return page.get_by_role("region", name=title, exact=True)


def field(scope, label):
    return scope.locator("label", has_text=re.compile(f"^{re.escape(label)}")).locator(
        "input, select, textarea"
    )


def stat(page, name):
    return page.locator(".stat", has=page.get_by_text(name, exact=True)).locator("dd")


def tick_players(page, **counts):
    """The last of each position, who in the draft are the cheapest."""
    for position, count in counts.items():
        boxes = page.locator("tr", has=page.locator(f".pos.{position}")).get_by_role("checkbox")
        for number in range(count):
            boxes.nth(boxes.count() - 1 - number).check()


def draft(page):
    tick_players(page, GK=2, DF=7, MF=7, FW=4)
    press(page, "Submit draft")
    press(page, "Continue")


def go_on(page):
    press(page, "Continue")
    if page.locator("dialog[open]").count():
        press(page, "Go on anyway")


def open_calls(folder, tool):
    return [
        arguments for (arguments,) in query(folder, "SELECT arguments FROM open_calls WHERE tool = ?", tool)
    ]
