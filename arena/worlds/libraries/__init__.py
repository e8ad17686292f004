"""How the record of another library's game is read."""
