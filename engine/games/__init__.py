"""The small games, by family. Each module lists its own as `GAMES`, and kit/ holds what they share."""
