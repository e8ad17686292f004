"""Football's adapter."""
