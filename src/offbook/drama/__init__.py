"""The layer for beats, reactions and the drama manager. It holds no code yet."""
