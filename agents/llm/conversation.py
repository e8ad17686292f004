"""Keeps a seat's conversation with a model, and shortens or repairs it when a provider refuses it."""

import json
from dataclasses import dataclass, replace

from arena.agents.llm import prompt
from arena.agents.llm.call_formats import Answer, ToolProtocol
from arena.agents.models.messages import Message, Reply, Request, is_signed
from arena.agents.models.usage import BYTES_PER_TOKEN
from arena.agents.rounds import Conversation

# Shortening spoils the provider's cache and may take a failed request, so each time should free real room.
_SHARE_KEPT = 0.75
# After a rejection that may not be about length at all, so that few requests are spent on finding out.
_SHARE_KEPT_ON_A_GUESS = 0.25
# A list of old moves can be many times too long, and each stop finds that out anew.
_SHARE_OF_MOVES_KEPT = 0.5
_SHORTEST_BRIEFING = 1_000


@dataclass
class Step:
    reply: Reply
    answers: list[Answer]
    note: str = ""


class History:
    def __init__(
        self, protocol: ToolProtocol, system: str, briefing: object, memory: str, *, is_first: bool
    ) -> None:
        """Begin a conversation with the system prompt, the briefing and the seat's memory.

        `is_first` marks a seat's first stop, whose opening is never clipped: if that doesn't fit, the user
        should hear of it at once.
        """
        self._protocol = protocol
        self._system = system
        self._briefing = briefing
        self._memory = memory
        self._may_clip_opening = not is_first
        self._briefing_room = len(str(briefing))
        self._has_old_moves = any(prompt.around_history(briefing))
        self._steps: list[Step] = []
        # So many of the first steps are retold in the opening, and not sent as messages of their own.
        self._retold = 0
        self._has_dropped_steps = False
        self._tokens_per_byte = 1 / BYTES_PER_TOKEN
        # The earlier rounds' messages, ending with this round's news. They stand in place of the opening.
        self._carried: list[Message] = []
        self._news = ""

    def go_on_from(self, earlier: Conversation) -> None:
        """Continue an earlier round's conversation, for as long as that fits and is accepted."""
        *sent, last = map(json.loads, earlier.messages)
        self._news = prompt.news(self._briefing, "" if self._memory == earlier.memory else self._memory)
        # The news rides on the last result. Mistral refuses a user message after a tool's, and others drop
        # the reasoning that came before one.
        self._carried = [*sent, last | {"content": prompt.paragraphs(last["content"], self._news)}]
        self._tokens_per_byte = earlier.tokens_per_byte

    @property
    def news(self) -> str:
        """What opens this round in the earlier rounds' conversation. It is empty in a fresh one."""
        return self._news if self._carried else ""

    def to_carry(self, news: str) -> Conversation:
        """Return the whole conversation, for the next round to go on from."""
        *messages, _tools = self.request().parts
        return Conversation(news, not self._carried, tuple(messages), self._memory, self._tokens_per_byte)

    def add(self, step: Step) -> None:
        self._steps.append(step)
        self._may_clip_opening = True

    def request(self) -> Request:
        return Request(
            self._messages(self._steps),
            self._protocol.schemas,
            can_shorten=self._may_clip_opening,
            can_repair=bool(self._steps or self._carried),
        )

    def learn_token_rate(self, request: Request, reply: Reply) -> None:
        """Raise our estimate of tokens per byte to the reply's. It never falls, as a server may truncate."""
        if reply.usage is not None:
            self._tokens_per_byte = max(self._tokens_per_byte, reply.usage.input_tokens / request.size)

    def fit(self, tokens: int) -> None:
        """Shorten the conversation to this many tokens by our estimate. Of the opening, only old moves go."""
        if self._carried and self.request().size * self._tokens_per_byte > tokens:
            self._start_afresh()
        while self._steps and self.request().size * self._tokens_per_byte > tokens:
            self._drop_from_steps(_SHARE_KEPT)
        if self._has_old_moves:
            excess = self.request().size - int(tokens / self._tokens_per_byte)
            self._briefing_room -= max(excess, 0)

    def shorten(self) -> bool:
        """Drop the earlier rounds, or else a share of the steps or the opening. False if nothing can go."""
        if self._carried:
            self._start_afresh()
        elif self._steps:
            self._drop_from_steps(_SHARE_KEPT)
        elif not self._can_clip_opening:
            return False
        elif self._memory:
            self._memory = ""
        else:
            share = _SHARE_OF_MOVES_KEPT if self._has_old_moves else _SHARE_KEPT
            self._briefing_room = int(self._briefing_room * share)
        return True

    def repair(self) -> bool:
        """Take the next step against a rejection, the mildest first. False if none is left."""
        sent = self._steps[self._retold :]
        if self._carried:
            self._start_afresh()
        elif any(step.reply != _plain(step.reply) for step in sent):
            for step in sent:
                step.reply = _plain(step.reply)
        elif sent:
            self._retold = len(self._steps)
        elif self._steps:
            self._drop_from_steps(_SHARE_KEPT_ON_A_GUESS)
        else:
            return False
        return True

    @property
    def _can_clip_opening(self) -> bool:
        return self._may_clip_opening and (bool(self._memory) or self._briefing_room > _SHORTEST_BRIEFING)

    def _start_afresh(self) -> None:
        """Open with the whole briefing, and retell this round's steps, which followed the old opening."""
        self._carried, self._retold = [], len(self._steps)

    def _messages(self, steps: list[Step]) -> list[Message]:
        messages = [*self._carried] or self._opening(steps[: self._retold])
        for step in steps[self._retold :]:
            messages += self._protocol.messages_for(step.reply, step.answers, step.note)
        return messages

    def _opening(self, retold: list[Step]) -> list[Message]:
        opening = prompt.paragraphs(
            prompt.opening(prompt.clipped(self._briefing, self._briefing_room), self._memory),
            prompt.DROPPED_STEPS if self._has_dropped_steps else "",
            prompt.recap([answer for step in retold for answer in step.answers]),
            retold[-1].note if retold else "",
        )
        return [{"role": "system", "content": self._system}, {"role": "user", "content": opening}]

    def _drop_from_steps(self, share_kept: float) -> None:
        """Drop results and then whole steps, oldest first, until `share_kept` of their size is left."""
        target = self._size() * share_kept
        # A signature holds only for the conversation in which it was given, so that one can't be edited.
        if any(is_signed(step.reply) for step in self._steps[self._retold :]):
            self._retold = len(self._steps)
        while self._steps and self._size() > target:
            # The newest results go last, after whole earlier steps: the model has yet to read them.
            if not self._drop_oldest_result(self._steps[:-1] or self._steps):
                self._drop_first_step()

    def _drop_first_step(self) -> None:
        del self._steps[0]
        self._retold = max(self._retold - 1, 0)
        self._has_dropped_steps = True

    def _size(self) -> int:
        """Return the bytes that the steps add to the opening."""
        return Request(self._messages(self._steps)).size - Request(self._messages([])).size

    @staticmethod
    def _drop_oldest_result(steps: list[Step]) -> bool:
        for step in steps:
            for position, (call, text) in enumerate(step.answers):
                if len(text) > len(prompt.DROPPED_RESULT):
                    step.answers[position] = (call, prompt.DROPPED_RESULT)
                    return True
        return False


def _plain(reply: Reply) -> Reply:
    """Return the reply without the fields that its provider added."""
    return replace(reply, opaque={}, tool_calls=[replace(call, opaque={}) for call in reply.tool_calls])
