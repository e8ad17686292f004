"""Reads users' tables, however their editors and spreadsheets saved them."""
