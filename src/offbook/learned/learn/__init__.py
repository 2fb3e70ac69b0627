"""Learning how a character chooses and words its moves."""
