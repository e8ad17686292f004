"""The exceptions that end a stop other than by the agent's returning."""


class StopEnded(Exception):
    """A call came after the one that ended the stop. Letting it escape from `play` is no failure."""


class Unavailable(Exception):
    """Reports an outage that is not the agent's fault. The match waits, and nothing is forfeited.

    Args:
        reason: What has failed, for the run's record.
        retry_after: The seconds to wait before trying again, if the server has said.
    """

    def __init__(self, reason: str = "unavailable", retry_after: float | None = None) -> None:
        super().__init__(reason)
        self.retry_after = retry_after


class Paused(Exception):
    """Sets the entrant's matches aside, to be resumed by the same command.

    It is raised when waiting won't help: a budget or quota is spent, a key is wrong, or an outage has lasted.
    """


class OpeningTooLong(Paused):
    """A request with nothing to shorten does not fit the model's context window."""


class GaveUp(Exception):
    """A model used up its steps or its tries. The stop falls to its default, and is counted."""


class Filtered(GaveUp):
    """The provider refuses this prompt, though it takes others. The stop falls to its default."""


class CannotStart(Paused):
    """A program or a service can't take up its seat, for a reason that lies in how it was set up."""


class Failed(Exception):
    """A program or a service broke down. The stop falls to its default, and is counted."""
