"""Written drama: beats, reactions, the drama manager and story memory."""
