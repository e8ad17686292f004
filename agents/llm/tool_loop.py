"""A model plays one stop: it is asked, its calls are run and answered, and so on until it ends the stop."""

from dataclasses import replace

from arena.agents.agent import Turn
from arena.agents.errors import GaveUp
from arena.agents.llm import prompt
from arena.agents.llm.call_formats import PROTOCOLS
from arena.agents.llm.call_schema import call_schema
from arena.agents.llm.conversation import History, Step
from arena.agents.models.failures import ContextOverflow, RequestRejected
from arena.agents.models.messages import Reply, ToolCall
from arena.agents.models.own_client import Send
from arena.agents.models.pricing import REPLY_SHARE_OF_WINDOW
from arena.agents.models.rejections import control_for
from arena.agents.rounds import Conversation
from arena.engine import Refused

_STEPS_WITH_REMINDER = 3
# Other refusals, such as a bid beyond the club's means, are part of the game and cost no try.
UNUSABLE_CALL_CODES = ("unknown_tool", "bad_arguments", "illegal_move")
_SLIP_BY_FINISH_REASON = {
    "length": "cut_off",
    "content_filter": "filtered",
    "malformed_call": "malformed_call",
    "malformed_function_call": "malformed_call",
}


class ToolLoop:
    def __init__(self, turn: Turn, send: Send | None) -> None:
        self._turn = turn
        self._send = send
        self._settings = turn.settings
        self._protocol = PROTOCOLS[self._settings.tool_protocol](turn.tools)
        system = prompt.system_prompt(
            turn.rules, turn.tools, self._protocol.guide, self._settings.instructions
        )
        self._history = History(
            self._protocol,
            prompt.headed_by(self._settings.playbook, system),
            turn.briefing,
            turn.memory,
            is_first=turn.stop == 1,
        )
        if turn.earlier_conversation:
            self._history.go_on_from(turn.earlier_conversation)
        # This round's news, once the model has answered it.
        self._news_read = ""
        self._ends_by_call = any(tool.ends_stop for tool in turn.tools)
        self._tries = 0
        # From a reply with no call until a usable one, the server is asked to enforce a call.
        self._needs_help = False

    async def run(self) -> None:
        """Play the stop. Raise `GaveUp` if the model runs out of steps or tries, or the prompt is refused."""
        for steps_left in reversed(range(self._settings.max_steps)):
            reply = await self._ask()
            self._note_reply()
            self._tries += 1
            if calls := self._protocol.calls_in(reply):
                step = await self._run_calls(reply, calls)
            elif _slip_in(reply) == "prose" and not self._ends_by_call:
                return self._end_with(Step(reply, []))
            else:
                step = self._nudge(reply)
            if self._turn.ended:
                return self._end_with(step)
            if self._tries >= self._settings.max_tries:
                raise GaveUp(f"The model gave {self._tries} unusable replies in a row (max_tries).")
            if steps_left <= _STEPS_WITH_REMINDER:
                step.note = prompt.paragraphs(step.note, prompt.reminder(steps_left, self._turn.tools))
            self._history.add(step)
        raise GaveUp(f"The model did not end the stop in {self._settings.max_steps} steps (max_steps).")

    def _note_reply(self) -> None:
        """Put on record how the model was briefed in a round, in case the stop is then lost."""
        if self._turn.rounds > 1:
            self._news_read = self._news_read or self._history.news
            self._turn.conversation = Conversation(self._news_read, is_fresh=not self._history.news)

    def _end_with(self, step: Step) -> None:
        """Leave the conversation for the next round, if there can be one."""
        if self._turn.round < self._turn.rounds:
            self._history.add(step)
            self._turn.conversation = self._history.to_carry(self._news_read)

    async def _ask(self) -> Reply:
        if window := self._settings.context_window:
            self._history.fit(window - (self._settings.max_tokens or int(window * REPLY_SHARE_OF_WINDOW)))
        while True:
            request = self._history.request()
            if self._needs_help:
                schema = call_schema(self._turn.tools, self._turn.briefing, self._protocol.name_key)
                request = replace(request, call_schema=schema)
            try:
                reply = await self._turn.ask(request, self._send)
            except RequestRejected:
                if not self._history.repair():
                    raise
            except ContextOverflow as overflow:
                if not self._history.shorten():
                    # This pauses the entrant if the rules alone no longer fit.
                    await self._turn.ask(control_for(request), self._send)
                    raise GaveUp(str(overflow)) from None
            else:
                if window:
                    self._history.learn_token_rate(request, reply)
                return reply

    async def _run_calls(self, reply: Reply, calls: list[ToolCall]) -> Step:
        step = Step(reply, [])
        for call in calls:
            if self._turn.ended:
                self._turn.count("call_after_end")
                step.answers.append((call, prompt.CALL_AFTER_END))
            elif call is calls[-1] and self._may_be_cut_short(reply, call):
                self._turn.count("cut_off")
                step.answers.append((call, prompt.CUT_OFF_CALL))
            else:
                step.answers.append((call, await self._run_call(call)))
        return step

    def _may_be_cut_short(self, reply: Reply, call: ToolCall) -> bool:
        if reply.finish_reason != "length":
            return False
        # Some servers close the JSON of a native call that was cut off, so a bid of 12000 may read 12.
        if self._settings.tool_protocol == "native":
            return True
        try:
            call.read_arguments()
        except ValueError:
            return True
        return False

    async def _run_call(self, call: ToolCall) -> str:
        try:
            arguments = call.read_arguments()
        except ValueError as error:
            self._turn.count("unreadable_arguments")
            return prompt.unreadable_arguments(str(error))
        try:
            answer = str(await self._turn.call(call.name, **arguments)).strip() or "Done."
        except Refused as refusal:
            answer = str(refusal)
            if refusal.code in UNUSABLE_CALL_CODES:
                return answer
        self._tries, self._needs_help = 0, False
        return answer

    def _nudge(self, reply: Reply) -> Step:
        slip = _slip_in(reply)
        self._turn.count(slip)
        self._needs_help = self._ends_by_call
        return Step(reply, [], f"{prompt.NUDGES[slip]} {prompt.how_to_end(self._turn.tools)}")


def _slip_in(reply: Reply) -> str:
    """Name what is wrong with a reply that holds no call."""
    return _SLIP_BY_FINISH_REASON.get(reply.finish_reason) or ("prose" if reply.text.strip() else "empty")
