"""Collective AI's own method (Orkin and Roy 2009): recorded plans, retrieved by their phrases."""
