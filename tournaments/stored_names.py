"""Names within a stored run, which a tournament's settings must know as well as the store."""

DATABASE = "run.sqlite"
# The key of a stored entrant that holds the name and the version which its service declared.
DECLARED = "declared"
# The file in a run's folder that says what its driver waits for.
LIVE = ".live.json"
# The words that end the reason for a pause, when a budget is spent.
RAISE_THE_BUDGET = "Raise the budget to go on."
