"""Typed questions: finding what answers one, among what a character may tell now."""
