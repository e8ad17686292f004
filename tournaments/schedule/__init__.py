"""Who sits where, and what is left to play."""
