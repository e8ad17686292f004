"""The adapter of every game written with the kit."""
