"""Games in which all pick an action at once, and a table of payoffs settles the round."""
