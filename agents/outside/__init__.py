"""Agents that are not Python classes: programs that a run starts, and services that it calls."""
