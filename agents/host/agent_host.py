"""Hosts one entrant's agents, one for each seat and match, and reports how each of their stops ended."""

import asyncio
import math
import threading
import traceback
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from types import FrameType
from typing import Any

from arena.agents.agent import Agent, Seating, Turn
from arena.agents.clock import StopClock
from arena.agents.errors import CannotStart, Failed, Filtered, GaveUp, Paused, StopEnded, Unavailable
from arena.agents.host.loading import ClassSource
from arena.agents.host.memory_runner import MemoryRunner, MemorySpec
from arena.agents.host.params import for_constructor, set_up
from arena.agents.host.protocol import LONGEST_REPORT, Closing, Line, Opening, PastWanted, short
from arena.agents.host.seat_agents import SeatAgents
from arena.agents.host.turn_backend import HostedBackend
from arena.agents.llm.agent import LLMAgent, own_client
from arena.agents.models.failures import ContextOverflow
from arena.agents.models.gateway import Gateway
from arena.agents.models.keys import key_variables
from arena.agents.models.limits import Limits
from arena.agents.models.model_facts import Answers, answers_so_far, remember
from arena.agents.models.preflight import check_settings
from arena.agents.models.pricing import load_catalogue
from arena.agents.models.settings import ModelSettings
from arena.agents.models.stored_calls import storable
from arena.agents.models.transport.network import setting_behind
from arena.agents.printing import printing_apart
from arena.agents.redaction import blank_keys
from arena.engine import BadInput

_LONGEST_TRACEBACK = 8_000
# Entrants that share a process set up in threads, and the clients' libraries don't import safely in several.
_IMPORTING = threading.Lock()


@dataclass(frozen=True)
class EntrantSpec:
    """Describes an entrant to the host of its agents. It names a key's variable, never the key."""

    name: str
    source: ClassSource[Agent]
    params: dict[str, Any]
    settings: ModelSettings
    stop_timeout: float
    # Whether a budget applies, which only works with a known price.
    budgeted: bool
    uses_reply_cache: bool
    # None where the notes that the referee keeps are its whole memory.
    memory: MemorySpec | None = None
    # The variables that hold the run's other secrets, which share this entrant's environment.
    other_secrets: tuple[str, ...] = ()
    # Whether `arena check` is counting its requests.
    on_trial: bool = False
    # How many processes host the entrant, and which of them this is.
    replicas: int = 1
    replica: int = 0
    # Whether an agent without `save` is rebuilt from the record, or starts afresh.
    rebuilds: bool = True
    # Whether its actor has an environment of its own, which may hold another version of its package.
    has_runtime_env: bool = False

    @property
    def runs_users_code(self) -> bool:
        return not self.source.is_built_in or bool(self.memory and not self.memory.source.is_built_in)

    @property
    def can_share_a_process(self) -> bool:
        return not self.runs_users_code and self.replicas == 1

    @property
    def can_be_spread(self) -> bool:
        """Whether it may get replicas unasked. A replica's part of a rate limit could go unused."""
        has_rate_limit = self.settings.requests_per_minute or self.settings.tokens_per_minute
        return self.can_share_a_process and not has_rate_limit and not (self.memory and self.memory.embedding)

    @property
    def needs_own_process(self) -> bool:
        return self.source.needs_own_process or bool(self.memory and self.memory.source.needs_own_process)

    @property
    def secret_variables(self) -> tuple[str, ...]:
        return (*(name for model in self._models for name in key_variables(model)), *self.other_secrets)

    @property
    def _models(self) -> list[ModelSettings]:
        """The settings of its model, and of its memory's embedding endpoint if it has one."""
        endpoint = self.memory and self.memory.embedding and self.memory.embedding.endpoint(self.settings)
        return [self.settings, endpoint] if endpoint else [self.settings]

    def __getstate__(self) -> tuple[dict[str, Any], Answers]:
        """Take litellm's answers about its models along, so that its actor need not import litellm."""
        for model in self._models:
            load_catalogue(model)
        return vars(self), answers_so_far()

    def __setstate__(self, state: tuple[dict[str, Any], Answers]) -> None:
        fields, answers = state
        vars(self).update(fields)
        remember(answers)

    def check_model(self) -> None:
        """Refuse a missing key or an unusable setting, without sending anything."""
        agent_class = self.source.load()
        if issubclass(agent_class, LLMAgent):
            check_settings(self.settings, needs_price=self.budgeted, own_client=agent_class.has_own_client())
        elif self.settings.model or (self.memory and self.memory.reviews):
            check_settings(self.settings, needs_price=self.budgeted, own_client=False)
        if self.memory and self.memory.embedding:
            self.memory.embedding.check(self.settings, needs_price=self.budgeted)


def task_name(seating: Seating) -> str:
    """Return the name of the asyncio task in which the agent of this seat plays."""
    return f"{seating.match}/{seating.seat}"


class AgentHost:
    """Loads one entrant's class, and plays its stops within their time limit."""

    def __init__(self, spec: EntrantSpec) -> None:
        self._spec = spec
        limits = Limits(spec.settings, spec.replicas, spec.replica)
        self._gateway = Gateway(spec.settings, limits, budgeted=spec.budgeted)
        self._agent_class: asyncio.Task[type[Agent]] | None = None
        self._memory_runner: MemoryRunner | None = None
        # The built-in manager keeps nothing between stops.
        self._keeps_state = not spec.source.is_built_in
        self._agents = SeatAgents(self._build, rebuilds=spec.rebuilds and self._keeps_state)

    async def start(self) -> None:
        """Load the class and run its `setup`, once. Raises `BadInput` if either fails."""
        await self._loaded_class()

    async def play(self, line: Line, opening: Opening) -> Closing:
        try:
            agent_class = await self._loaded_class()
        except BadInput as error:
            # It started before, or the run would not have begun. So its new surroundings are at fault.
            self._agent_class = None
            raise Paused(str(error)) from None
        clock = StopClock(self._spec.stop_timeout)
        backend = HostedBackend(
            line,
            opening,
            self._spec.settings,
            self._gateway,
            clock,
            self._blank,
            uses_reply_cache=self._spec.uses_reply_cache,
            always_reserves=self._spec.budgeted or self._spec.on_trial,
        )
        turn = opening.turn(backend)
        playing = asyncio.create_task(
            self._play(line, opening, backend, turn), name=task_name(opening.seating)
        )
        backend.playing = playing
        timer = asyncio.create_task(clock.run_out())
        telling = asyncio.create_task(backend.tell_of_delays("reply" if agent_class is LLMAgent else "play"))
        racing: list[asyncio.Future[Any]] = [playing, timer, backend.halted]
        try:
            await asyncio.wait(racing, return_when=asyncio.FIRST_COMPLETED)
            if backend.halted.done():
                outcome: Closing | Exception = backend.halted.result()
            elif playing.cancelled():
                outcome = Closing("error", "The agent cancelled the task in which it was playing.")
            elif playing.done() and clock.seconds_left > 0:
                outcome = playing.result()
            else:
                outcome = self._timed_out(playing)
        finally:
            backend.close()
            playing.cancel()
            timer.cancel()
            telling.cancel()
        if isinstance(outcome, Exception):
            raise outcome
        await backend.send_warnings()
        # An agent without `save` goes on as a lost stop has left it.
        if (
            self._keeps_state
            and not opening.is_past
            and (own := self._agents.at_hand(opening))
            and not own.saves
        ):
            outcome = replace(outcome, state=own.state())
        detail = storable(self._blank(outcome.detail)[-_LONGEST_TRACEBACK:])
        return replace(
            outcome,
            detail=detail,
            mistakes=dict(backend.mistakes),
            remembered=backend.remembered,
            conversation=turn.conversation,
            output=turn.output and storable(self._blank(turn.output)),
            declared=short(turn.declared, LONGEST_REPORT),
        )

    async def forget(self, match: str) -> None:
        self._agents.forget(match)
        if self._memory_runner:
            self._memory_runner.forget(match)
        await self._agents.see_off()

    async def close(self) -> None:
        self._agents.forget(None)
        await self._agents.see_off()
        self._spec.source.excuse_play()
        if self._spec.memory:
            self._spec.memory.source.excuse_play()
        await self._gateway.aclose()
        if self._memory_runner:
            await self._memory_runner.close()

    def _blank(self, text: str) -> str:
        return blank_keys(text, self._spec.secret_variables)

    async def _play(
        self, line: Line, opening: Opening, backend: HostedBackend, turn: Turn
    ) -> Closing | Exception:
        try:
            own = self._agents.take(opening)
        except (PastWanted, Paused) as not_yet:
            return not_yet
        except (Exception, SystemExit) as error:
            return _outcome_of(error)
        await self._agents.see_off()
        agent = own.agent
        try:
            if self._memory_runner and opening.past:
                backend.remembered = await self._memory_runner.remember(
                    line, opening, backend, partial(_ask, agent, turn)
                )
                turn.memory = backend.remembered.text
            with printing_apart():
                closing = await _closing_of(agent, turn)
            if isinstance(closing, Paused):
                return Paused(storable(self._blank(str(closing))))
            own.skipped_own_client |= opening.is_past and backend.had_own_client
            state = own.state() if own.saves else None
        except Unavailable as outage:
            # A fresh one, because the referee's process may not know a user's subclass.
            return Unavailable(storable(self._blank(str(outage))), _seconds_or_none(outage.retry_after))
        except (Exception, SystemExit) as error:
            return Closing("error", _describe(error))
        return replace(closing, state=state)

    def _build(self) -> Agent:
        assert self._agent_class is not None
        agent_class = self._agent_class.result()
        return agent_class(**for_constructor(agent_class, self._spec.params))

    def _timed_out(self, playing: asyncio.Task[Any]) -> Closing | Exception:
        late = f"Passed stop_timeout ({self._spec.stop_timeout:g} s)."
        if playing.done():
            outcome = playing.result()
            return (
                replace(outcome, ending="timeout", detail=late) if isinstance(outcome, Closing) else outcome
            )
        return Closing(
            "timeout", f"{late} It was waiting here:\n{agent_stack(_awaiting(playing.get_coro()))}"
        )

    async def _loaded_class(self) -> type[Agent]:
        # In a thread, so that a slow `setup` doesn't look like a blocked event loop.
        self._agent_class = self._agent_class or asyncio.create_task(asyncio.to_thread(self._set_up))
        return await asyncio.shield(self._agent_class)

    def _set_up(self) -> type[Agent]:
        try:
            agent_class = self._spec.source.load()
            if not self._spec.has_runtime_env:
                self._spec.source.check_installed()
            # Checked here too, since on a cluster this process's environment is not the driver's.
            with _IMPORTING:
                self._spec.check_model()
                self._gateway.prepare()
            if self._spec.memory:
                self._memory_runner = MemoryRunner(self._spec.memory, self._spec.settings)
            return set_up(agent_class, self._spec.params)
        except (Exception, SystemExit) as error:
            cause = (
                error
                if isinstance(error, BadInput)
                else setting_behind(error) or f"{type(error).__name__}: {error}"
            )
            raise BadInput(self._blank(f"Entrant {self._spec.name!r} could not be set up. {cause}")) from None


async def _ask(agent: Agent, turn: Turn, prompt: str) -> str:
    """Put a memory's question to the entrant's model, under the game's rules. Return "" if it is refused."""
    messages = [{"role": "system", "content": turn.rules}, {"role": "user", "content": prompt}]
    try:
        return (await turn.complete(messages, send=own_client(agent))).text
    except (ContextOverflow, Filtered):
        return ""


async def _closing_of(agent: Agent, turn: Turn) -> Closing | Paused:
    try:
        await agent.play(turn)
    except StopEnded:
        pass
    except GaveUp as reason:
        return Closing("gave_up", str(reason))
    except Failed as reason:
        return Closing("error", str(reason))
    except CannotStart as reason:
        return reason
    except Unavailable:
        raise
    except BaseException as error:
        task = asyncio.current_task()
        # Ctrl-C reaches only the main thread. In an actor the agent raised it, and it would end the loop.
        ctrl_c = (
            isinstance(error, KeyboardInterrupt) and threading.current_thread() is threading.main_thread()
        )
        if ctrl_c or isinstance(error, GeneratorExit) or (task and task.cancelling()):
            raise
        return _outcome_of(error)
    return Closing()


def _outcome_of(error: BaseException) -> Closing | Paused:
    """Return the lost stop that an agent's error means, or a pause if the environment is at fault."""
    if fault := setting_behind(error):
        return Paused(f"its HTTP client can't be made. {fault}")
    return Closing("error", _describe(error))


def _seconds_or_none(retry_after: Any) -> float | None:
    """Read an agent's `retry_after` as seconds, or None. Users pass the header on as it came, even if bad."""
    try:
        seconds = float(retry_after)
    except (TypeError, ValueError):
        return None
    return seconds if 0 <= seconds < math.inf else None


def _describe(error: BaseException) -> str:
    """Format the error's traceback, from the agent's own frame on."""
    frames = error.__traceback__ and error.__traceback__.tb_next
    return "".join(traceback.format_exception(type(error), error, frames))


def agent_stack(frames: Iterable[tuple[FrameType, int]]) -> str:
    """Format a stack, given outermost frame first, from the agent's own frame on."""
    stack = list(frames)
    ours = [at for at, (frame, _) in enumerate(stack) if frame.f_code.co_filename == __file__]
    summary = traceback.StackSummary.extract(iter(stack[ours[-1] + 1 :] if ours else stack))
    return storable("".join(summary.format())[-_LONGEST_TRACEBACK:])


def _awaiting(coroutine: Any) -> Iterator[tuple[FrameType, int]]:
    """Yield the frames of a suspended coroutine, outermost first."""
    while frame := getattr(coroutine, "cr_frame", None):
        yield frame, frame.f_lineno
        coroutine = coroutine.cr_await
