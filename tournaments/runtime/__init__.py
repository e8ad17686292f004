"""Plays a run: the driver, budgets, and the local and Ray backends."""
