"""A scripted model that plays any small game from the text of its briefing alone."""

import re

from tests.model_server import Answer, Call


def first_legal_move(briefing, words="Good luck, all."):
    tool, listed = re.search(r"Call one of:\n- (\w+)\((.*)\)", briefing).groups()
    arguments = {}
    for name, choices in re.findall(r"(\w+): ([^;]*)", listed):
        if choices.startswith("your words"):
            arguments[name] = words
        elif several := re.fullmatch(r"a list of (\d+) from (.*)", choices):
            arguments[name] = several[2].split(", ")[: int(several[1])]
        elif shares := re.search(r"add up to 100, for (.*)", choices):
            arguments[name] = [100] + [0] * shares[1].count(",")
        else:
            arguments[name] = re.split(r" \| | to ", choices)[0]
    return Call(tool, arguments)


def model(seen):
    move = first_legal_move(seen.briefing, "<think>PRIVATE</think>Good luck, all.")
    return Answer("", [Call(move.name, move.arguments | {"rationale": "It comes first."})], "Let me see.")
