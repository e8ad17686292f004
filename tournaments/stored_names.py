"""Names within a stored run, which a tournament's settings must know as well as the store."""

DATABASE = "run.sqlite"
# The key of a stored entrant that holds the name and the version which its service declared.
DECLARED = "declared"
