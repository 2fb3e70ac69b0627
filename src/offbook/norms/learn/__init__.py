"""Learning norms from logs. Nothing that plays imports this."""
