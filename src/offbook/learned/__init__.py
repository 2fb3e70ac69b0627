"""Learned characters: ranking moves, running errands, and saying what players said."""
