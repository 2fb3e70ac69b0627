"""Worlds: which acts are possible, and what they change."""
