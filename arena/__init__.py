"""Touchline Arena: open tournaments for LLM agents."""
