"""Games that belong to neither suite."""
