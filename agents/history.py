"""One stop's conversation with a model, and how it is shortened when it outgrows the context window."""

from dataclasses import dataclass

from arena.agents import prompt
from arena.agents.models.messages import Message, Reply, Request
from arena.agents.models.pricing import BYTES_PER_TOKEN
from arena.agents.protocols import Answer, ToolProtocol

# Shortening spoils the provider's cache and may take a failed request, so each time should free real room.
_SHARE_KEPT = 0.75


@dataclass
class Step:
    reply: Reply
    answers: list[Answer]
    note: str = ""


class History:
    def __init__(self, protocol: ToolProtocol, system: str, opening: str) -> None:
        self._protocol = protocol
        self._system = system
        self._opening = opening
        self._steps: list[Step] = []
        self._has_dropped_steps = False
        self._tokens_per_byte = 1 / BYTES_PER_TOKEN

    def add(self, step: Step) -> None:
        self._steps.append(step)

    def request(self) -> Request:
        opening = prompt.paragraphs(self._opening, prompt.DROPPED_STEPS if self._has_dropped_steps else "")
        messages: list[Message] = [
            {"role": "system", "content": self._system},
            {"role": "user", "content": opening},
        ]
        for step in self._steps:
            messages += self._protocol.messages_for(step.reply, step.answers, step.note)
        return Request(messages, self._protocol.schemas)

    def learn_token_rate(self, request: Request, reply: Reply) -> None:
        """Only upward, since a server that truncates reports too few."""
        if reply.usage is not None:
            self._tokens_per_byte = max(self._tokens_per_byte, reply.usage.input_tokens / request.size)

    def fit(self, tokens: int) -> None:
        while self.request().size * self._tokens_per_byte > tokens and self.shorten():
            pass

    def shorten(self) -> bool:
        """Drop a share of what the stop has added, oldest first. False if there is nothing to drop."""
        if not self._steps:
            return False
        target = self._size() * _SHARE_KEPT
        while self._steps and self._size() > target:
            # The newest results go last, after whole earlier steps: the model has yet to read them.
            if self._drop_oldest_result(self._steps[:-1] or self._steps):
                continue
            del self._steps[0]
            self._has_dropped_steps = True
        return True

    def _size(self) -> int:
        return Request(self.request().messages[2:]).size

    @staticmethod
    def _drop_oldest_result(steps: list[Step]) -> bool:
        for step in steps:
            for position, (call, text) in enumerate(step.answers):
                if len(text) > len(prompt.DROPPED_RESULT):
                    step.answers[position] = (call, prompt.DROPPED_RESULT)
                    return True
        return False
