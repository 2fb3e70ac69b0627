"""Collective memory: recorded play, indexed for retrieval."""
