"""Learning discourse acts from examples. `offbook.hearing.taught` plays the result."""
