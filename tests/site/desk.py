"""Sits at the page of `arena play`, as a person does."""

import os
import re
import sys
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.commands import query
from tests.forked import start_arena


@contextmanager
def serving(game, folder, *more):
    with serving_command("play", game, "--out", folder, *more) as server:
        yield server


@contextmanager
def serving_command(*words, env=None):
    """Start a command that prints an address, and give its process with that `address`."""
    reading, writing = os.pipe()
    with os.fdopen(writing, "w") as stdout:
        server = start_arena(words, stdout, sys.__stderr__, env=env)
    with os.fdopen(reading) as server.stdout:
        try:
            server.address = server.stdout.readline().strip()
            yield server
        finally:
            server.terminate()
            server.stdout.read()
            server.join()


@contextmanager
def sitting(page, game, folder, *options):
    words = [word for option in options for word in ("--option", option)]
    with serving(game, folder, *words) as server:
        page.goto(server.address)
        wait(page)
        yield server


def wait(page):
    # This looks often, where `expect` would look only once a second after its first few tries.
    page.wait_for_function("() => document.body?.ariaBusy === 'false'", polling=50)


def button(scope, name):
    """Find the first enabled button of this name. A name that ends with a space is the start of one."""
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
    """Tick the last players of each position, who in the draft are the cheapest."""
    for position, count in counts.items():
        boxes = page.locator("tr", has=page.locator(f".pos.{position}")).get_by_role("checkbox")
        last = boxes.count() - 1
        for number in range(count):
            boxes.nth(last - number).check()


def draft(page):
    """Draft a cheap squad. The page clicks its own boxes, which is far quicker than `tick_players`."""
    for position, count in {"GK": 2, "DF": 7, "MF": 7, "FW": 4}.items():
        page.locator(f"tr:has(.pos.{position}) [type=checkbox]").evaluate_all(
            "(boxes, count) => boxes.slice(-count).reverse().forEach((box) => box.click())", count
        )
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
