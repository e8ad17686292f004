"""Answers a model request from the record, or else tries it until it is answered or refused for good.

A refusal may be about one request, which must not hold up a world, or about the entrant, which is then
paused. A neutral control request tells the two apart.
"""

import asyncio
import math
from contextlib import suppress
from functools import partial
from typing import Protocol

from arena.agents.backoff import Backoff
from arena.agents.clock import StopClock
from arena.agents.errors import Filtered, OpeningTooLong, Paused, Unavailable
from arena.agents.models.billing import Attempt, BackgroundTasks, Reservation
from arena.agents.models.clients import open_client
from arena.agents.models.clients.base import Client
from arena.agents.models.failures import ContextOverflow, RateLimited, RequestRejected, ServerFault
from arena.agents.models.keys import key_advice, redact
from arena.agents.models.limits import Limits, seconds_until_room
from arena.agents.models.messages import Reply, Request
from arena.agents.models.meter import Exchange, Meter
from arena.agents.models.own_client import Send
from arena.agents.models.pricing import load_catalogue, worst_case_of
from arena.agents.models.providers import provider_for
from arena.agents.models.rejections import REJECTED, control_for, raise_if_turned_down, turned_down
from arena.agents.models.settings import ModelSettings
from arena.agents.models.tiers import at_standard_tier, is_flex, may_fall_back
from arena.agents.models.transport.network import keep_loopback_direct
from arena.agents.waits import Delay

# A rejection in words that we don't know may be a passing fault, and costs nothing to meet again.
_TRIES_OF_A_REJECTED_REQUEST = 3
_QUEUED = "It is queued behind the entrant's limits on requests and tokens."
_IF_FLEX_IS_FULL = (
    'The flex tier may have no room. Go on later, set fallback_seconds, or set service_tier = "standard". '
)


class Ask(Protocol):
    async def __call__(self, request: Request, *, once: bool = False) -> Exchange:
        """Send a request, and retry it through any outage unless it is to be sent only `once`."""


class LastingOutage(Paused):
    """An outage has lasted longer than `outage_seconds`."""

    def __init__(self, reason: str, may_be_this_request: bool = False) -> None:
        super().__init__(reason)
        self.may_be_this_request = may_be_this_request


class Gateway:
    """Sends one entrant's requests. All its seats share it, on one event loop."""

    def __init__(
        self, settings: ModelSettings, limits: Limits | None = None, *, budgeted: bool = False
    ) -> None:
        keep_loopback_direct(settings.base_url)
        self._budgeted = budgeted
        self._settings = settings
        self._limits = limits or Limits(settings)
        self._tasks = BackgroundTasks()
        self._client: Client | None = None
        # Hashes of the first messages, which hold the rules, that the provider has let through.
        self._accepted_rules: set[int] = set()
        # A provider may charge more than its price says, or ignore the limit on a reply.
        self._least_reservation = 0.0

    def prepare(self) -> None:
        """Load the client and the prices now, so that they don't stall the event loop in mid-stop."""
        load_catalogue(self._settings)
        # An entrant with a client of its own may use `model` as a mere label.
        if provider_for(self._settings).is_known:
            self._open_client()

    async def aclose(self) -> None:
        """Wait until every reservation is settled or released, and close the client."""
        await self._tasks.finish()
        if client := self._client:
            self._client = None
            await client.aclose()

    async def complete(
        self, request: Request, meter: Meter, clock: StopClock, send: Send | None = None
    ) -> Reply:
        """Return the reply to a request, once it is on record.

        Args:
            request: What the agent asks.
            meter: The run's record and budget.
            clock: The stop's clock, which is charged only for the attempt that is answered.
            send: The agent's own client, if it has one, to answer in the model's place.

        Raises `Paused` if waiting won't help, `ContextOverflow` if another form of the request may, and
        `Filtered` if the provider refuses this prompt.
        """
        exchange = meter.recall(request)
        # A rejection costs nothing to meet again, and its cause may have been mended during a pause.
        while exchange and exchange.reply.finish_reason == REJECTED:
            exchange = meter.recall(request)
        if exchange is None:
            with clock.held(), clock.delayed() as delay:
                ask = partial(self._ask_through_outages, meter, clock, delay, send)
                exchange = await self._ask(request, ask, meter)
        raise_if_turned_down(exchange.reply)
        clock.charge(exchange.seconds_charged)
        return exchange.reply

    async def _ask(self, request: Request, ask: Ask, meter: Meter) -> Exchange:
        """Return the exchange that answers the request, or store and return the provider's refusal of it."""
        try:
            return await self._ask_and_diagnose(request, ask)
        except (ContextOverflow, Filtered) as rejection:
            exchange = turned_down(request, rejection)
        reservation = Reservation(meter, 0, self._tasks)
        await reservation.granted()
        await reservation.settle(exchange)
        return exchange

    async def _ask_and_diagnose(
        self, request: Request, ask: Ask, *, passed_control: bool = False
    ) -> Exchange:
        """Ask, and find out whose fault any refusal is.

        Raises `Paused` for a fault of the entrant's, and `ContextOverflow` or `Filtered` for the request's.
        """
        rules = hash(request.parts[0] if len(request.messages) > 1 else "")
        try:
            exchange = await (self._ask_a_few_times(request, ask) if passed_control else ask(request))
        except RequestRejected as rejection:
            if request.can_repair or (passed_control and request.has_history):
                raise
            if passed_control:
                raise Filtered(str(rejection)) from None
            await self._send_control(request, ask)
            # Again, since the rejection may have been a passing fault that the control came after.
            return await self._ask_and_diagnose(request, ask, passed_control=True)
        except Filtered:
            if not passed_control and rules not in self._accepted_rules:
                await self._send_control(request, ask)
                self._accepted_rules.add(rules)
            raise
        except ContextOverflow as overflow:
            if request.can_shorten or request.has_history:
                raise
            raise _too_long(overflow) from None
        except LastingOutage as outage:
            if outage.may_be_this_request and request.has_history:
                return await self._ask_despite(outage, request, ask)
            raise
        self._accepted_rules.add(rules)
        return exchange

    async def _ask_a_few_times(self, request: Request, ask: Ask) -> Exchange:
        """Ask a few times over, where a rejection would cost a stop or pause the entrant."""
        backoff = Backoff(self._settings.backoff_seconds, math.inf)
        for _ in range(_TRIES_OF_A_REJECTED_REQUEST - 1):
            with suppress(RequestRejected):
                return await ask(request)
            await asyncio.sleep(backoff.wait_after(0, None) or 0)
        return await ask(request)

    async def _send_control(self, request: Request, ask: Ask) -> None:
        """Send a neutral request under the same rules, and raise `Paused` if even that is refused."""
        try:
            await self._ask_a_few_times(control_for(request), ask)
        except RequestRejected as rejection:
            fields = ", ".join(request.parameters)
            suspects = f"the fields that its agent sent ({fields}), and " if fields else ""
            advice = f"The provider rejects the request. Check {suspects}the entrant's settings."
            raise Paused(
                f"{key_advice(self._settings) if rejection.status == 403 else advice} {rejection}"
            ) from None
        except Filtered as refusal:
            raise Paused(
                f"The provider's filter refuses every opening, even the rules alone. {refusal}"
            ) from None
        except ContextOverflow as overflow:
            raise _too_long(overflow) from None

    async def _ask_despite(self, outage: LastingOutage, request: Request, ask: Ask) -> Exchange:
        """Test whether the server fails on this history alone, and if so raise `RequestRejected`.

        That costs the history, and never the stop.
        """
        try:
            await ask(control_for(request), once=True)
        except (LastingOutage, ContextOverflow, Filtered):
            raise outage from None
        with suppress(LastingOutage, ContextOverflow, Filtered):
            return await ask(request, once=True)
        raise RequestRejected(str(outage))

    async def _ask_through_outages(
        self,
        meter: Meter,
        clock: StopClock,
        delay: Delay,
        send: Send | None,
        request: Request,
        *,
        once: bool = False,
    ) -> Exchange:
        """Ask at the entrant's tier, and if it has a fallback and flex won't serve, at the standard one."""
        settings = self._settings
        attempts = partial(self._make_attempts, meter, clock, delay, send, request, once)
        if not may_fall_back(settings):
            return await attempts(settings)
        try:
            return await attempts(settings, settings.fallback_seconds or 0)
        except LastingOutage:
            meter.warn("The flex tier did not serve a request in time, so it was sent at the standard tier.")
        return await attempts(at_standard_tier(settings))

    async def _make_attempts(
        self,
        meter: Meter,
        clock: StopClock,
        delay: Delay,
        send: Send | None,
        request: Request,
        once: bool,
        settings: ModelSettings,
        most_seconds: float = math.inf,
    ) -> Exchange:
        """Make attempts, within the entrant's rate limits, until one is answered or the outage lasts.

        An attempt that fails after `most_seconds`, of attempts and waits together, is the last.
        """
        # Time in the entrant's own queue doesn't count against outage_seconds, and nor does the flex tier's.
        backoff = Backoff(settings.backoff_seconds, 0 if once else settings.outage_seconds)
        delay.become("rate limit", _QUEUED)
        while True:
            async with self._limits.slot(request) as expected_tokens:
                # An outage is not over until a reply comes.
                if delay.cause != "outage":
                    delay.become("reply")
                attempt = Attempt(settings, self._open_client, meter, self._tasks, budgeted=self._budgeted)
                try:
                    exchange = await attempt.make(request, self._least_reservation, clock, send)
                except Unavailable as outage:
                    was_flex = is_flex(settings, request)
                    wait = backoff.wait_after(0 if was_flex else attempt.seconds, outage.retry_after)
                    most_seconds -= attempt.seconds
                    if wait is None or most_seconds <= (outage.retry_after or 0):
                        raise LastingOutage(
                            f"The model's outage outlasts outage_seconds = {settings.outage_seconds:g}. "
                            f"{_IF_FLEX_IS_FULL if was_flex else ''}{redact(str(outage), settings)}",
                            may_be_this_request=isinstance(outage, ServerFault),
                        ) from None
                    is_limited = isinstance(outage, RateLimited)
                    delay.become("rate limit" if is_limited else "outage", redact(str(outage), settings))
                    if is_limited or outage.retry_after:
                        self._limits.ease_off(attempt.sent_at, outage.retry_after)
                else:
                    self._limits.note_reply(expected_tokens, exchange.usage)
                    self._note_cost(exchange)
                    return exchange
                finally:
                    self._limits.hold_back(seconds_until_room(attempt.headers, expected_tokens))
            await asyncio.sleep(min(wait, most_seconds))
            most_seconds -= wait

    def _note_cost(self, exchange: Exchange) -> None:
        """Reserve at least this much from now on, if the provider set the cost or passed our worst case."""
        cost = exchange.cost_usd or 0
        if exchange.reply.cost_usd or (
            self._budgeted and cost > worst_case_of(self._settings, exchange.request)
        ):
            self._least_reservation = max(self._least_reservation, cost)

    def _open_client(self) -> Client:
        if self._client is None:
            if self._settings.model is None:
                raise ValueError(
                    "This entrant has no model to ask. Give it a `model` in the tournament file."
                )
            self._client = open_client(provider_for(self._settings))
        return self._client


def _too_long(overflow: ContextOverflow) -> OpeningTooLong:
    return OpeningTooLong(
        "The opening prompt alone does not fit the model's context window. Serve a larger one, or lower "
        f"max_tokens. {overflow}"
    )
