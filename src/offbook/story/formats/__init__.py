"""Stored formats: built stories and saves, with their schemas and migrations."""
