"""An environment of chat messages and tool calls. A tournament's own tool loop writes them."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import partial
from typing import Any

from arena.agents import Reply, Request
from arena.agents.anchors import anchors_for
from arena.agents.host.protocol import Closing
from arena.agents.models.messages import Message
from arena.agents.models.replies import read_message, tidy
from arena.agents.models.settings import ModelSettings
from arena.engine import BadInput
from arena.engine.errors import suggest
from arena.tournaments.config.toml_files import validate
from arena.tournaments.plan import anchor_occupant
from arena.tournaments.referee.scoresheet import SeatTurn
from arena.training.episodes import Episodes, Rewards
from arena.training.seat_loop import SeatLoop

_SETTINGS = ("instructions", "tool_protocol", "max_steps", "max_tries", "max_tokens", "context_window")


class ChatEnv(Episodes):
    """An environment that asks for one chat reply at a time: `seat` is to answer `messages`."""

    def __init__(
        self,
        game: str,
        options: Mapping[str, Any] | None = None,
        *,
        seats: Sequence[int] | None = None,
        rivals: str | None = None,
        rewards: Rewards = "final",
        revision: int | None = None,
        **settings: Any,
    ) -> None:
        """Make an environment, which `reset` then starts.

        Args:
            game: The game's name.
            options: Its options, as in a tournament file.
            seats: The seats that the policy plays. By default it plays all.
            rivals: The anchor that plays the other seats. By default the house does.
            rewards: When the score is paid: at the "final" step, after each "season", or after each "stop".
            revision: The revision of the game's rules. By default it is the newest.
            **settings: An entrant's keys for its tool loop, such as `tool_protocol` or `max_steps`.
        """
        super().__init__(game, options, seats, rivals, rewards, revision, **settings)
        if unknown := sorted(settings.keys() - set(_SETTINGS)):
            raise BadInput(f"An environment takes no {unknown[0]!r}. {suggest(unknown[0], _SETTINGS)}")
        self._settings = validate(ModelSettings, settings)
        self._waiting: list[SeatTurn] = []
        # Whether the last step ended its seat's stop.
        self.stop_ended = False
        # Whether the last step ended a stop by using up `max_steps` or `max_tries`.
        self.gave_up = False

    @property
    def seat(self) -> int:
        """The seat that is to reply now."""
        return self._turn.seat

    @property
    def messages(self) -> list[Message]:
        """The conversation that the seat is to answer. Each stop but a later round begins a new one."""
        return deepcopy(self._asked.messages)

    @property
    def tools(self) -> list[dict[str, Any]]:
        """The tools in OpenAI's format. The text protocol has none, since its prompt lists them."""
        return deepcopy(self._asked.tools)

    @property
    def new_stop(self) -> bool:
        """Whether `messages` opens a conversation. A later round of an exchange goes on in the same one."""
        return not self._asked.has_history

    def reset(self, seed: int | None = None, *, position: Mapping[str, Any] | None = None) -> None:
        """Begin a match, and run it to the first stop at which one of `seats` decides.

        Args:
            seed: Deals the same world as in a tournament. With a position, it draws the luck to come.
            position: The `run`, `match` and `stop` of a stored match to start from, in place of a deal.
        """
        self._reset(seed, position)

    def step(self, reply: Any) -> dict[int, float]:
        """Run a reply's calls, and return the reward that has fallen due to each seat.

        Args:
            reply: Text, an assistant message, or a choice from a client's response.
        """
        read = tidy(_as_reply(reply), self._asked)
        self._steps.append(("step", read))
        self._loop.answer(read)
        self.stop_ended = self._loop.ending is not None
        self.gave_up = self._loop.ending == "gave_up"
        if self._loop.ending:
            self._finish(self._loop.closing)
        return self._pay()

    def end_stop(self, anchor: str | None = None) -> dict[int, float]:
        """End this seat's stop, and return the reward that has fallen due to each seat.

        Args:
            anchor: The anchor that plays the rest of the stop. With none, that is left to its default.
        """
        turn, referee = self._turn, self._referee
        if anchor:
            is_privileged = anchor_occupant(self._game, anchor, anchor).privileged
            if is_privileged or not anchors_for(self._game)[anchor].takes_over:
                raise BadInput(f"The anchor {anchor!r} can't take over a seat in mid-match.")
        self._steps.append(("end_stop", anchor))
        self._loop.close()
        if anchor:
            referee.scripted.stand_in(turn.seat, anchor, referee.sheet.stops[turn.seat])
            call = partial(referee.take_call, turn)
            referee.scripted.play(turn, anchor, referee.seatings[turn.seat], referee.match, call)
        self._finish(Closing("done" if anchor else "gave_up"))
        return self._pay()

    @property
    def _turn(self) -> SeatTurn:
        self._require_play()
        return self._waiting[0]

    @property
    def _asked(self) -> Request:
        self._require_play()
        return self._loop.request

    def _open(self, turns: list[SeatTurn]) -> None:
        """Begin the first of these turns. Seats that decide at once can't see each other, so they queue."""
        self._waiting = turns
        if turns:
            self._loop = SeatLoop(self._referee, turns[0], self._settings)

    def _finish(self, closing: Closing) -> None:
        turn, *rest = self._waiting
        self._referee.finish(turn, closing)
        if rest:
            self._open(rest)
        else:
            self._close_stop()


def _as_reply(given: Any) -> Reply:
    if isinstance(given, Reply | str):
        return given if isinstance(given, Reply) else Reply(given)
    data = given.model_dump(exclude_none=True) if hasattr(given, "model_dump") else given
    if not (isinstance(data, Mapping) and data.keys() & {"message", "content", "tool_calls", "role"}):
        raise TypeError(f"A reply is text, an assistant message or a choice, not {type(given).__name__}.")
    return read_message(dict(data) if "message" in data else {"message": data})
