"""The one fact store, and the one language of conditions and effects over it."""
