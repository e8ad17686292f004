"""What the tool loop carries from one round of an exchange to the next."""

from typing import NamedTuple


class Conversation(NamedTuple):
    """A seat's conversation with its model, as one round has left it."""

    # What the model read as this round opened, if it answered that in the earlier round's conversation.
    news: str = ""
    # Whether the conversation was begun anew in this round, with the whole briefing.
    is_fresh: bool = True
    # Each message as JSON, up to the answers to the last reply. Empty unless the next round can go on.
    messages: tuple[str, ...] = ()
    # The notes or memory that those messages show last.
    memory: str = ""
    # The most that the provider has counted.
    tokens_per_byte: float = 0.0
