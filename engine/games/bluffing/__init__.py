"""Games of hidden hands and claims that may be false."""
