"""A run as Inspect AI's logs. Only this folder imports Inspect."""
