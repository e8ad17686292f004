"""Loads a user's class and runs its stops, in the driver or in a Ray actor."""
