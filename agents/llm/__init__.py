"""The LLM manager: its prompt, its tool loop, and how calls are written."""
