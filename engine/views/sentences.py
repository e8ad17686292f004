"""Sentences that keep their parts, so that nothing has to parse the text that was written for a model."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple


class Part(NamedTuple):
    """A part of a sentence that another reader may want in other words, such as a sum of money."""

    kind: str
    # What the part stands for. It tells no more than the text does, since a seat can read it.
    value: Any
    text: str

    def __str__(self) -> str:
        return self.text


class Sentence(str):
    """A string that remembers its template and parts. It is hashed, stored and compared as its text alone."""

    template: str
    parts: tuple[object, ...]
    # What it is about, for code that sorts sentences into kinds.
    topic: str


def sentence(template: str, *parts: object, topic: str = "") -> Sentence:
    """Return the template with each `{}` filled in by a `Part`, another sentence or a plain value."""
    made = Sentence(template.format(*parts))
    made.template, made.parts, made.topic = template, parts, topic
    return made


def advice(name: str, text: str) -> Part:
    """Return words on which tool to call. A desk looks up their name, to say which button to press."""
    return Part("advice", name, text)


def topic_of(text: str) -> str:
    """Return a sentence's topic, which for a plain string is empty."""
    return text.topic if isinstance(text, Sentence) else ""


def without_full_stop(text: str) -> str:
    """Return the text without its last full stop, keeping any parts."""
    if isinstance(text, Sentence):
        template = text.template.rstrip(".")
        made = Sentence(text[: len(text) - len(text.template) + len(template)])
        made.template, made.parts, made.topic = template, text.parts, text.topic
        return made
    return text.rstrip(".")


def reworded(text: object, wordings: Mapping[str, Callable[[Any], str]]) -> str:
    """Return the text with each part whose kind is in `wordings` written anew from its value."""
    if isinstance(text, Sentence):
        return text.template.format(*(reworded(part, wordings) for part in text.parts))
    if isinstance(text, Part) and text.kind in wordings:
        return wordings[text.kind](text.value)
    return str(text)
