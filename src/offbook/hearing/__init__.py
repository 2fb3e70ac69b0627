"""From a typed line to an `Utterance`, which is all that the rest of a character sees of it."""
