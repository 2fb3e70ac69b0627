"""Learning the model of moves from recorded sessions."""
