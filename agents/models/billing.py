"""Pays for one attempt at a request: reserves its worst case, sends it, and then settles or releases."""

import asyncio
from collections.abc import Callable, Coroutine, Mapping
from copy import deepcopy
from dataclasses import replace
from typing import Any, TypeVar

from arena.agents.clock import StopClock
from arena.agents.errors import Filtered, Paused, Unavailable
from arena.agents.models.clients.base import Answer, Client
from arena.agents.models.failures import (
    Cause,
    ContextOverflow,
    NoReply,
    ProviderError,
    RateLimited,
    RequestRejected,
    ServerFault,
)
from arena.agents.models.keys import MissingKey, key_advice, redact
from arena.agents.models.messages import Reply, Request, Usage
from arena.agents.models.meter import DROPPED, Exchange, Meter
from arena.agents.models.own_client import OwnClientCall, Send
from arena.agents.models.pricing import (
    cost_of,
    longest_reply_set,
    reply_limit_for_budget,
    terms_asked_for,
    worst_case_of,
)
from arena.agents.models.providers import provider_for
from arena.agents.models.rejections import as_stored
from arena.agents.models.replies import tidy
from arena.agents.models.settings import STANDARD, ModelSettings, parameters_of, tier_of
from arena.agents.models.tiers import is_flex, may_have_ignored_flex, warning_on_tier
from arena.agents.models.transport.connection import MOST_RESPONSE_BYTES
from arena.agents.models.usage import TRUNCATION_WARNING, billable_usage, looks_truncated

T = TypeVar("T")

_TOLD_PLAINLY = (Unavailable, Paused, ContextOverflow, Filtered)
_LEAST_REPLY_LIMIT = 512


class BackgroundTasks:
    """Runs calls to the meter to their end, even if the stop that began them is cancelled."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    def start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        return task

    async def finish(self) -> None:
        await asyncio.gather(*self._running, return_exceptions=True)


class Reservation:
    """Sets money aside for one request. However the request ends, it is settled or released exactly once."""

    def __init__(self, meter: Meter, worst_case_usd: float, tasks: BackgroundTasks) -> None:
        self.usd = worst_case_usd
        self._meter = meter
        self._tasks = tasks
        self._ticket = tasks.start(meter.reserve(worst_case_usd))

    async def granted(self) -> None:
        try:
            await asyncio.shield(self._ticket)
        except asyncio.CancelledError:
            self._tasks.start(self._release_once_granted())
            raise

    async def settle(self, exchange: Exchange) -> None:
        await asyncio.shield(self._tasks.start(self._meter.settle(self._ticket.result(), exchange)))

    async def release(self, reason: str) -> None:
        await asyncio.shield(self._tasks.start(self._meter.release(self._ticket.result(), reason)))

    async def _release_once_granted(self) -> None:
        await asyncio.wait([self._ticket])
        if not self._ticket.cancelled() and self._ticket.exception() is None:
            await self.release("cancelled")


class Attempt:
    """Sends a request once, and records all that the provider bills for it, even if it fails."""

    def __init__(
        self,
        settings: ModelSettings,
        open_client: Callable[[], Client],
        meter: Meter,
        tasks: BackgroundTasks,
        *,
        budgeted: bool,
    ) -> None:
        self._settings = settings
        self._open_client = open_client
        self._meter = meter
        self._tasks = tasks
        self._budgeted = budgeted
        self._now = asyncio.get_running_loop().time
        self.sent_at = self._now()
        # Of the last response.
        self.headers: Mapping[str, str] = {}
        # What the entrant's model answered. A user's client may ask it several times, or never.
        self._paid_for: list[tuple[Request, Reply]] = []
        self._sent: dict[str, Any] = {}
        self._seconds_queued = 0.0
        self._has_timed_out = False
        self._reservation: Reservation | None = None
        self._reserving = asyncio.Lock()

    @property
    def seconds(self) -> float:
        return self._now() - self.sent_at

    async def make(self, request: Request, least_usd: float, clock: StopClock, send: Send | None) -> Exchange:
        """Send the request, with at least `least_usd` reserved. Raises `Unavailable` if a retry may help."""
        await self._reserve(max(worst_case_of(self._settings, request), least_usd))
        self.sent_at = self._now()
        try:
            asking = (
                OwnClientCall(send, self._ask_for_own_client, clock).run(self._own_copy(request))
                if send
                else self._ask_model(request)
            )
            exchange = self._exchange(request, tidy(await asking, request))
            if self._reservation is None:
                raise Paused("its budget_usd can't cover all that its own client asks. Raise it to go on.")
        except BaseException as failure:
            await self._abandon(request, failure)
            raise
        await self._reservation.settle(exchange)
        if self._budgeted and (exchange.cost_usd or 0) > self._reservation.usd > 0:
            self._meter.warn(
                "A reply cost more than its price and its limit allow, so a budget may be passed. Later "
                "requests reserve as much."
            )
        return exchange

    async def _reserve(self, usd: float) -> None:
        reservation = Reservation(self._meter, usd, self._tasks)
        await reservation.granted()
        self._reservation = reservation

    def _own_copy(self, request: Request) -> Request:
        """Copy a request for a user's client, which may edit it. The original is the stored reply's key."""
        own = self._as_sent(request, self._limit_for(request)).parameters
        self._sent = parameters_of(self._settings) | own
        return deepcopy(replace(request, parameters=self._sent))

    def _as_sent(self, request: Request, limit: int | None) -> Request:
        """Add this attempt's tier, and any limit on the reply. Neither is part of the stored request."""
        tier = {"service_tier": name} if (name := tier_of(self._settings)) else {}
        if not (tier or limit):
            return request
        return replace(
            request, parameters=tier | request.parameters | ({"max_tokens": limit} if limit else {})
        )

    def _limit_for(self, request: Request) -> int | None:
        return reply_limit_for_budget(self._settings, request) if self._budgeted else None

    async def _ask_for_own_client(self, request: Request) -> Reply:
        """Ask the model for a user's client. Under a budget, a second or dearer request reserves anew."""
        if not self._budgeted:
            return await self._ask_model(request)
        async with self._reserving:
            usd = worst_case_of(self._settings, request)
            if self._paid_for or not self._reservation or usd > self._reservation.usd:
                # First let go of what is held, or clients could wait on each other for ever.
                await self._close(request, "")
                await self._reserve(usd)
            return await self._ask_model(request)

    async def _ask_model(self, request: Request) -> Reply:
        """Send the request through the client, and turn the provider's error into one of ours."""
        client, limit = self._open_client(), self._limit_for(request)
        while True:
            limited, began_at = self._as_sent(request, limit), self._now()
            try:
                answer = await client.ask(limited, self._meter.warn)
            except MissingKey as missing:
                raise Paused(str(missing)) from None
            except ProviderError as error:
                self._sent, self.headers = client.parameters_for(limited), error.headers
                self._has_timed_out = isinstance(error, NoReply)
                # The user never chose this limit, so a server that has no room for it gets a lower one.
                if limit and limit > _LEAST_REPLY_LIMIT and _is_about(limit, error):
                    limit //= 2
                    continue
                if error.cause is not Cause.MALFORMED_CALL:
                    self._paid_for += [(limited, error.billed)] if error.billed else []
                    raise self._exception_for(error) from None
                answer = Answer(self._malformed_call(error), self._sent)
            self._sent, self.headers = answer.sent, answer.headers
            # No provider says how much of a flex request's time was spent in its queue.
            may_have_queued = is_flex(self._settings, limited)
            self._seconds_queued += self._now() - began_at if may_have_queued else answer.seconds_queued
            if warning := warning_on_tier(self._settings, answer.reply.service_tier):
                self._meter.warn(warning)
            self._paid_for.append((limited, answer.reply))
            return answer.reply

    def _malformed_call(self, error: ProviderError) -> Reply:
        """Make a reply of an error that quotes the model's broken call, whole, so that it can be priced."""
        quoted = redact(error.describe(), self._settings, MOST_RESPONSE_BYTES)
        return replace(error.billed or Reply(), reasoning=quoted, finish_reason="malformed_call")

    def _exception_for(self, error: ProviderError) -> Exception:
        detail = self._describe(error)
        match error.cause:
            case Cause.OUTAGE:
                kind = ServerFault if error.status in (200, 400, 500) else Unavailable
                return kind(detail, error.retry_after)
            case Cause.RATE_LIMIT:
                return RateLimited(detail, error.retry_after)
            case Cause.OVERFLOW:
                return ContextOverflow(detail)
            case Cause.FILTER:
                return Filtered(detail)
            case Cause.KEY:
                return Paused(f"{key_advice(self._settings)} {detail}")
            case Cause.QUOTA:
                return Paused(f"The account's quota or credit is spent. {detail}")
            case Cause.MODEL:
                return Paused(f"The provider rejects the request. Check the model's name. {detail}")
            case _:
                return RequestRejected(detail, error.status)

    def _describe(self, error: ProviderError) -> str:
        return redact(error.describe(), self._settings)

    async def _abandon(self, request: Request, failure: BaseException) -> None:
        """End the reservation after a failure, and count whatever was or may yet be billed."""
        kind = "" if isinstance(failure, _TOLD_PLAINLY) else f"{type(failure).__name__}: "
        reason = redact(f"{kind}{failure}", self._settings)
        if self._paid_for and isinstance(failure, Unavailable):
            self._meter.warn(f"A request failed but was billed, and its cost is counted. {reason}")
        is_dropped = self._has_timed_out or isinstance(failure, asyncio.CancelledError | TimeoutError)
        if (
            is_dropped
            and self._budgeted
            and self._reservation
            and self._reservation.usd
            and not self._paid_for
        ):
            await self._write_off(request, self._reservation)
        else:
            await self._close(request, "cancelled" if isinstance(failure, asyncio.CancelledError) else reason)

    async def _write_off(self, request: Request, reservation: Reservation) -> None:
        """Count all that a request might cost, since a provider may bill one that nobody waits for."""
        self._meter.warn(
            "A request was cancelled or timed out before its reply came, and its provider may still bill it. "
            "Unless the run was interrupted, the most that it could cost is counted."
        )
        self._reservation, sent = None, self._sent | {DROPPED: True}
        await reservation.settle(
            Exchange(_abandoned(request), Reply(), Usage(), reservation.usd, True, self.seconds, sent)
        )

    async def _close(self, request: Request, failure: str) -> None:
        """End the reservation without an answer. Whatever has been paid for is stored all the same."""
        reservation, self._reservation = self._reservation, None
        if reservation and self._paid_for:
            reply = tidy(self._paid_for[-1][1], request)
            exchange, self._paid_for = self._exchange(_abandoned(request), reply), []
            await reservation.settle(exchange)
        elif reservation:
            await reservation.release(failure)

    def _exchange(self, request: Request, reply: Reply) -> Exchange:
        usages, costs, estimates = zip(
            *(self._bill(*each) for each in self._paid_for or [(request, reply)]), strict=True
        )
        return Exchange(
            request=request,
            reply=as_stored(reply, request),
            usage=sum(usages, start=Usage()),
            cost_usd=None if None in costs else sum(costs),
            estimated=any(estimates),
            seconds=self.seconds,
            sent=self._sent,
            seconds_queued=min(self._seconds_queued, self.seconds),
        )

    def _bill(self, request: Request, reply: Reply) -> tuple[Usage, float | None, bool]:
        """Return a reply's usage, its cost, and whether any of that is our estimate."""
        provider = provider_for(self._settings)
        limit = longest_reply_set(self._settings, request) or provider.default_reply_limit()
        usage, doubt = billable_usage(request, reply, limit)
        if doubt:
            self._meter.warn(doubt)
        elif looks_truncated(request, usage):
            self._meter.warn(TRUNCATION_WARNING)
        cost = reply.cost_usd
        if cost is None:
            is_in_doubt = may_have_ignored_flex(self._settings, reply.service_tier, request)
            served = {
                "service_tier": STANDARD if is_in_doubt else reply.service_tier,
                "speed": reply.speed,
                "inference_geo": reply.inference_geo,
            }
            terms = terms_asked_for(self._settings, request) | {
                name: term for name, term in served.items() if term
            }
            cost = cost_of(self._settings, usage, terms, now=True)
        return usage, cost, bool(doubt)


def _abandoned(request: Request) -> Request:
    """Mark a request, so that a resumed stop doesn't take what is stored for it as the answer."""
    return replace(request, parameters=request.parameters | {"abandoned": True})


def _is_about(limit: int, error: ProviderError) -> bool:
    return error.cause in (Cause.REJECTED, Cause.OVERFLOW) and str(limit) in error.text
