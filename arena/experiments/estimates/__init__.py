"""What a budget buys, before it is spent: `forecast` costs an entrant, `designs` a seed, `power` a gap."""
