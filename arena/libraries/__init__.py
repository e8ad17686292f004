"""Other libraries' games, as catalogues. Each library is an optional extra."""
