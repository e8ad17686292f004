"""Games in which some players are secretly on another side."""
