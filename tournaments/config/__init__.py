"""The tournament file, and what it names: games, options, classes and presets."""
