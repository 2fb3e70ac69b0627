"""The loop: sensors, goals, proposers and critics around a blackboard."""
