"""A sample's messages: a seat's conversations, one after another."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from inspect_ai.model import ChatMessage, ChatMessageAssistant, ChatMessageTool, ChatMessageUser

from arena.agents.llm.prompt import opening
from arena.agents.models.rejections import CONTROL
from arena.inspect_logs.chat import Chat
from arena.inspect_logs.stops import Call, Request, Stop
from arena.tournaments.store.transcripts import StoredExchange, Transcript

# A message, after the stop that it belongs to.
Placed = tuple[int, ChatMessage]


def seat_messages(chat: Chat, stops: list[Stop], transcripts: list[Transcript]) -> list[ChatMessage]:
    """Return what the seat's model read and wrote. A stop with no model gives its briefing and its calls."""
    requests = {_key(each.exchange): each for stop in stops for each in stop.requests}
    played = [each for each in transcripts if requests[_key(each.last)].reply.finish_reason != CONTROL]
    begun_at: dict[int, list[Placed]] = defaultdict(list)
    system, shown = None, 0
    for transcript, following in pairwise([*played, None]):
        assert transcript
        own = [requests[_key(each)] for each in transcript.exchanges]
        last = requests[_key(transcript.last)]
        placed = list(_conversation(chat, own, last))[shown:]
        # An agent that keeps one conversation through the match would otherwise repeat it at every stop.
        shown = len(last.exchange.messages) + 1 if following and _goes_on(chat, last, following) else 0
        if not shown:
            placed += [(last.exchange.stop, chat.result(*each)) for each in last.answers.items()]
        if placed and placed[0][1].role == "system":
            is_repeated, system = placed[0][1].text == system, placed[0][1].text
            placed = placed[1:] if is_repeated else placed
        begun_at[transcript.stop] += placed
    with_model = {exchange.stop for transcript in played for exchange in transcript.exchanges}
    for stop in stops:
        if stop.number not in with_model:
            begun_at[stop.number] += [(stop.number, message) for message in _without_model(chat, stop)]
    in_order = (each for stop in sorted(begun_at) for each in begun_at[stop])
    return [
        message.model_copy(update={"id": f"message-{index}", "metadata": {"stop": stop}})
        for index, (stop, message) in enumerate(in_order, 1)
    ]


def _key(exchange: StoredExchange) -> tuple[object, ...]:
    return exchange.stop, exchange.reply, *exchange.messages


def _conversation(chat: Chat, requests: list[Request], last: Request) -> Iterator[Placed]:
    """Yield the last request's messages and its reply, with the reasoning and refusals that they omit."""
    asked_with: dict[int, list[Request]] = defaultdict(list)
    for request in requests:
        asked_with[len(request.exchange.messages)].append(request)
    author = None
    for index, message in enumerate(map(chat.message, last.exchange.messages)):
        stop = next(each.exchange.stop for each in requests if len(each.exchange.messages) > index)
        if isinstance(message, ChatMessageAssistant):
            author = next((each for each in asked_with[index][::-1] if _wrote(chat, each, message)), None)
            if author:
                stop, message = author.exchange.stop, chat.reply(author.reply)
        elif isinstance(message, ChatMessageTool) and author:
            call_id = message.tool_call_id or ""
            if row := author.answers.get(call_id):
                # As the model read it, which may be with a reminder or the next round's news.
                message = chat.result(call_id, row._replace(reply=message.text))
        yield stop, message
    if not last.exchange.was_turned_down:
        yield last.exchange.stop, chat.reply(last.reply)


def _wrote(chat: Chat, request: Request, message: ChatMessageAssistant) -> bool:
    """Tell whether a message is this request's reply. An agent may ask several times, and keep one."""
    ids = [call.id for call in message.tool_calls or ()]
    text = chat.blank(request.reply.to_message()["content"] or "")
    return text.strip() == message.text.strip() and ids == [call.id for call in request.reply.tool_calls]


def _goes_on(chat: Chat, last: Request, following: Transcript) -> bool:
    """Tell whether the next conversation opens with all of this request, and then its reply."""
    before, after = last.exchange.messages, following.last.messages
    if len(after) <= len(before) or after[: len(before)] != before:
        return False
    message = chat.message(after[len(before)])
    return isinstance(message, ChatMessageAssistant) and _wrote(chat, last, message)


def _without_model(chat: Chat, stop: Stop) -> Iterator[ChatMessage]:
    if stop.turn and stop.turn.ending != "withdrawn":
        yield ChatMessageUser(content=chat.blank(opening(stop.turn.briefing, stop.turn.memory)))
    for step in stop.steps:
        if isinstance(step, Call):
            call = chat.tool_call(step.id, step.row.tool, step.row.arguments)
            yield ChatMessageAssistant(content="", tool_calls=[call])
            yield chat.result(step.id, step.row)
