"""Games in which players vote each other out."""
