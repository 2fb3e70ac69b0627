"""Learning discourse acts from examples. `offbook.rules.taught` plays the result."""
