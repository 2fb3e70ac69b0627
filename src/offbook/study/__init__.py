"""Setting a story against recorded sessions."""
