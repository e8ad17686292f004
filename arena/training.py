"""Any world as a PettingZoo `ParallelEnv`. It needs `pip install 'touchline-arena[pettingzoo]'`."""

from arena.seats.training import ArenaEnv

__all__ = ["ArenaEnv", "parallel_env"]

parallel_env = ArenaEnv
