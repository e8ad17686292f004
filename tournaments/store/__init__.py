"""A run's databases. All SQL is here."""
