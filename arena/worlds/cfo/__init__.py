"""The CFO world's adapter."""
