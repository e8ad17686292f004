"""Model clients, and the gateway that every request passes through."""
