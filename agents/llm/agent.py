"""The agent behind every entrant that names a model, and the base for one that brings its own client."""

import asyncio
import inspect
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from threading import Thread
from typing import Any

from arena.agents.agent import Agent, Send, Turn
from arena.agents.llm.tool_loop import ToolLoop
from arena.agents.models.messages import Reply, Request
from arena.agents.models.own_client import current_call


class LLMAgent(Agent):
    """Plays each stop as a fresh conversation: the rules and tools, then the briefing and its notes.

    The later rounds of an exchange go on in the conversation of the first.
    """

    @classmethod
    def has_own_client(cls) -> bool:
        """Tell whether the class overrides `complete`."""
        return cls.complete is not LLMAgent.complete

    async def play(self, turn: Turn) -> None:
        """Run the tool loop until the model ends the stop.

        Args:
            turn: The seat's briefing, and its way to call tools and to ask its model.
        """
        await ToolLoop(turn, own_client(self)).run()

    def complete(self, request: Request) -> Any:
        """Answer a request with a `Reply`. Override this, async or plain, to use a client of your own.

        A plain override runs in a thread. Raise `Unavailable` for an outage and `ContextOverflow` for a
        prompt that is too long. `super().complete(request)` asks the entrant's `model`: await it in an async
        override, and just call it in a plain one.

        Args:
            request: The messages, tools and parameters that the tool loop wants answered.
        """
        call = current_call.get(None)
        if call is None:
            raise RuntimeError("Only the tool loop calls complete(). Use turn.complete() to ask the model.")
        if _is_running_here(call.loop):
            return call.ask_model(request)
        return asyncio.run_coroutine_threadsafe(call.ask_model(request), call.loop).result()

    async def _send(self, request: Request) -> Reply:
        if inspect.iscoroutinefunction(self.complete):
            answer = self.complete(request)
        else:
            answer = await _in_thread(lambda: self.complete(request))
        # A plain decorator around an async override hands back a coroutine from the thread.
        reply: Reply = await answer if inspect.isawaitable(answer) else answer
        return reply


def own_client(agent: Agent) -> Send | None:
    """Return the function that sends a request to the agent's own `complete`, if it has one."""
    return agent._send if isinstance(agent, LLMAgent) and agent.has_own_client() else None


def _is_running_here(loop: asyncio.AbstractEventLoop) -> bool:
    try:
        return asyncio.get_running_loop() is loop
    except RuntimeError:
        return False


async def _in_thread(work: Callable[[], Any]) -> Any:
    """Run `work` in a new thread, and return its result.

    Unlike a pool's threads, these are limited only by max_concurrency, and a hung one can't block exit.
    """
    outcome: Future[Any] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except StopIteration as error:
            # An asyncio future can't carry this one, and would wait for ever.
            failure = RuntimeError("complete() raised StopIteration")
            failure.__cause__ = error
            outcome.set_exception(failure)
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=copy_context().run, args=[run], daemon=True).start()
    return await asyncio.wrap_future(outcome)
