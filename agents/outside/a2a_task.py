"""Has a service carry out one task over A2A, and tells its outages from its failures."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import httpx
from a2a.client import A2ACardResolver, A2AClientError, ClientConfig, ClientFactory
from a2a.helpers import get_artifact_text, get_message_text, new_data_part, new_message, new_text_part
from a2a.types import CancelTaskRequest, GetTaskRequest, Role, SendMessageRequest, Task, TaskState
from a2a.utils.errors import A2AError, InternalError, TaskNotFoundError

from arena.agents.errors import CannotStart, Failed, Unavailable

# For a request that a healthy service answers at once.
_PROMPTLY = httpx.Timeout(30)
_FIRST_POLL_SECONDS, _LONGEST_POLL_SECONDS, _POLL_GROWTH = 0.02, 1.0, 1.5
_SECONDS_TO_CANCEL = 2
_UNDER_WAY = (TaskState.TASK_STATE_SUBMITTED, TaskState.TASK_STATE_WORKING)
_REFUSALS = {
    401: "Name the variable that holds its key in service_key_env",
    403: "Check the key in the variable that service_key_env names",
    404: "Check its url, which must serve /.well-known/agent-card.json",
}


class Connection:
    """Reaches one service for one stop."""

    def __init__(self, http: httpx.AsyncClient) -> None:
        self._http = http
        self._task: Task | None = None

    async def open(self, url: str) -> str:
        """Read the service's card, and return the name and the version that it declares."""
        with _sorting_errors():
            card = await A2ACardResolver(self._http, url).get_agent_card(http_kwargs={"timeout": _PROMPTLY})
        # It is polled, since a stream that has gone quiet can't tell a slow service from a dead one.
        config = ClientConfig(False, True, self._http, supported_protocol_bindings=["JSONRPC", "HTTP+JSON"])
        try:
            self._client = ClientFactory(config).create(card)
        except ValueError:
            raise CannotStart("its service's card offers neither JSON-RPC nor HTTP+JSON.") from None
        return f"{card.name} {card.version}".strip()

    async def carry_out(self, text: str, data: dict[str, Any], context: str) -> str:
        """Send a task, wait until it is done, and return what the service said."""
        message = new_message([new_text_part(text), new_data_part(data)], context, role=Role.ROLE_USER)
        with _sorting_errors():
            (answer,) = [
                each async for each in self._client.send_message(SendMessageRequest(message=message))
            ]
            if not answer.HasField("task"):
                return get_message_text(answer.message)
            self._task, wait = answer.task, _FIRST_POLL_SECONDS
            while self._task.status.state in _UNDER_WAY:
                await asyncio.sleep(wait := min(wait * _POLL_GROWTH, _LONGEST_POLL_SECONDS))
                async with asyncio.timeout(_PROMPTLY.read):
                    self._task = await self._client.get_task(
                        GetTaskRequest(id=self._task.id, history_length=0)
                    )
        return _outcome(self._task)

    async def cancel(self) -> None:
        """Ask the service to drop the task, if it is still at it."""
        if self._task and self._task.status.state in _UNDER_WAY:
            with suppress(A2AError, TimeoutError):
                request = CancelTaskRequest(id=self._task.id)
                await asyncio.wait_for(self._client.cancel_task(request), _SECONDS_TO_CANCEL)


def _outcome(task: Task) -> str:
    texts = [*map(get_artifact_text, task.artifacts), get_message_text(task.status.message)]
    said, state = "\n".join(filter(None, texts)), task.status.state
    if state == TaskState.TASK_STATE_COMPLETED:
        return said
    name = TaskState.Name(state).removeprefix("TASK_STATE_").lower()
    # A service cancels its tasks as it shuts down, and rejects them when it has too many.
    if state in (TaskState.TASK_STATE_CANCELED, TaskState.TASK_STATE_REJECTED):
        raise Unavailable(f"Its service has {name} the task. {said}".strip())
    if state == TaskState.TASK_STATE_AUTH_REQUIRED:
        raise CannotStart(f"its service asks for more authorisation. {said}".strip())
    raise Failed(f"The service's task ended as {name}.\n{said}")


@contextmanager
def _sorting_errors() -> Iterator[None]:
    try:
        yield
    except TimeoutError:
        raise Unavailable("Its service has stopped answering.") from None
    except TaskNotFoundError:
        raise Unavailable("Its service has lost the task, as it does when it restarts.") from None
    except A2AClientError as error:
        # Only the status is quoted, since the address may hold a password.
        if not isinstance(cause := error.__cause__, httpx.HTTPStatusError):
            raise Unavailable(f"Its service can't be reached ({type(cause or error).__name__}).") from None
        if (status := cause.response.status_code) in _REFUSALS:
            raise CannotStart(f"its service answers with status {status}. {_REFUSALS[status]}.") from None
        raise Unavailable(
            f"Its service answers with status {status}.", cause.response.headers.get("Retry-After")
        ) from None
    except InternalError as error:
        raise Failed(f"The service raised an error: {error}") from None
    except A2AError as error:
        raise CannotStart(f"its service refuses the task: {error}") from None
