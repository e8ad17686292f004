"""One attempt at a request: reserve its worst case, send it, and then settle or release."""

import asyncio
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from typing import Any

from arena.agents.clock import StopClock
from arena.agents.errors import Paused, Rejected, Unavailable
from arena.agents.models.client import Client, parameters_of
from arena.agents.models.failures import Cause, ContextOverflow, ProviderError, RateLimited
from arena.agents.models.keys import MissingKey, key_variables, redact
from arena.agents.models.messages import Reply, Request, Usage
from arena.agents.models.meter import Exchange, Meter
from arena.agents.models.own_client import OwnClientCall, Send
from arena.agents.models.pricing import cost_of, estimate_usage, worst_case_of
from arena.agents.models.replies import tidy
from arena.agents.models.reservation import Errands, Reservation
from arena.agents.models.settings import ModelSettings

# Stored like a reply, so that a resumed stop shortens its conversation at the same step without asking.
OVERFLOW = Reply(finish_reason="context_overflow", usage=Usage())

# Real prompts run at 2 to 5 bytes a token. Short ones are too noisy to judge.
_IMPLAUSIBLE_BYTES_PER_TOKEN = 8
_SHORTEST_JUDGED_PROMPT = 4000


class Attempt:
    def __init__(
        self, settings: ModelSettings, open_client: Callable[[], Client], meter: Meter, errands: Errands
    ) -> None:
        self._settings = settings
        self._open_client = open_client
        self._meter = meter
        self._errands = errands
        self._now = asyncio.get_running_loop().time
        self.sent_at = self._now()
        # What the entrant's model answered. A user's client may ask it several times, or never.
        self._paid_for: list[tuple[Request, Reply]] = []
        self._sent: dict[str, Any] = {}

    @property
    def seconds(self) -> float:
        return self._now() - self.sent_at

    async def make(self, request: Request, clock: StopClock, send: Send | None) -> Exchange:
        """Raises `Unavailable` if another attempt may succeed."""
        worst_case = worst_case_of(self._settings, request)
        reservation = Reservation(self._meter, worst_case, self._errands)
        await reservation.granted()
        self.sent_at = self._now()
        try:
            exchange = self._exchange(request, tidy(await self._answer(request, clock, send), request))
        except BaseException as failure:
            await self._abandon(request, reservation, failure)
            raise
        await reservation.settle(exchange)
        if exchange.cost_usd is not None and exchange.cost_usd > worst_case:
            self._meter.warn(
                "A reply cost more than was reserved for it, so a budget may be passed. Set max_tokens."
            )
        return exchange

    async def _answer(self, request: Request, clock: StopClock, send: Send | None) -> Reply:
        try:
            if send is None:
                return await self._ask_model(request)
            return await OwnClientCall(send, self._ask_model, clock).run(self._own_copy(request))
        except ContextOverflow as overflow:
            if any(message.get("role") == "assistant" for message in request.messages):
                return OVERFLOW
            raise Rejected(
                "The opening prompt alone does not fit the model's context window. Serve a larger one, or "
                f"lower max_tokens. {redact(str(overflow), self._settings)}"
            ) from None

    def _own_copy(self, request: Request) -> Request:
        """A user's client may edit what it is given, and the original is the key to the stored reply."""
        self._sent = parameters_of(self._settings) | request.parameters
        return Request(*deepcopy((request.messages, request.tools, self._sent)))

    async def _ask_model(self, request: Request) -> Reply:
        client = self._open_client()
        while True:
            self._sent = parameters = client.parameters_for(request)
            try:
                reply = await client.send(request, parameters)
            except MissingKey as missing:
                raise Paused(str(missing)) from None
            except ProviderError as error:
                if error.cause is Cause.REJECTED and (change := client.adapt(error, parameters)):
                    self._meter.warn(change)
                    continue
                if error.cause is not Cause.MALFORMED_CALL:
                    raise self._consequence(error) from None
                reply = Reply(text="", reasoning=self._describe(error), finish_reason="malformed_call")
            self._paid_for.append((request, reply))
            return reply

    def _consequence(self, error: ProviderError) -> Exception:
        detail = self._describe(error)
        match error.cause:
            case Cause.OUTAGE:
                return Unavailable(detail, error.retry_after)
            case Cause.RATE_LIMIT:
                return RateLimited(detail, error.retry_after)
            case Cause.OVERFLOW:
                return ContextOverflow(detail)
            case Cause.KEY:
                variables = " or ".join(key_variables(self._settings))
                advice = f"Check the key in {variables}" if variables else "Name a key with api_key_env"
                return Paused(f"The provider refused access. {advice}. {detail}")
            case Cause.QUOTA:
                return Paused(f"The account's quota or credit is spent. {detail}")
            case _:
                return Rejected(f"The provider rejects the request. Check the entrant's settings. {detail}")

    def _describe(self, error: ProviderError) -> str:
        return redact(error.describe(), self._settings)

    async def _abandon(self, request: Request, reservation: Reservation, failure: BaseException) -> None:
        if self._paid_for:
            # A user's client failed after the model had answered it. The money is spent all the same.
            # The mark keeps a resumed stop from taking this for the client's answer.
            marked = replace(request, parameters=request.parameters | {"abandoned": True})
            await reservation.settle(self._exchange(marked, tidy(self._paid_for[-1][1], request)))
        elif isinstance(failure, asyncio.CancelledError):
            await reservation.release("cancelled")
        else:
            kind = "" if isinstance(failure, Unavailable | Paused) else f"{type(failure).__name__}: "
            await reservation.release(redact(f"{kind}{failure}", self._settings))

    def _exchange(self, request: Request, reply: Reply) -> Exchange:
        billed = self._paid_for or [(request, reply)]
        usages = [answer.usage or estimate_usage(asked, answer) for asked, answer in billed]
        for asked, answer in billed:
            self._check_usage(asked, answer)
        costs = [cost_of(self._settings, usage) for usage in usages]
        return Exchange(
            request=request,
            reply=reply,
            usage=sum(usages[1:], start=usages[0]),
            cost_usd=None if None in costs else sum(filter(None, costs), start=0.0),
            estimated=any(answer.usage is None for _, answer in billed),
            seconds=self.seconds,
            sent=self._sent,
        )

    def _check_usage(self, request: Request, reply: Reply) -> None:
        if reply.usage is None:
            self._meter.warn("The model reports no usage, so tokens and cost are estimated.")
        elif request.size >= _SHORTEST_JUDGED_PROMPT and (
            0 < reply.usage.input_tokens < request.size / _IMPLAUSIBLE_BYTES_PER_TOKEN
        ):
            self._meter.warn(
                "The model reports far fewer prompt tokens than were sent. Its server may be truncating the "
                "prompt or ignoring the tools: serve a larger context window, or set context_window."
            )
