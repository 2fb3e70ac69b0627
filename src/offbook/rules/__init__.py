"""Templates and rules: typed text to discourse acts."""
