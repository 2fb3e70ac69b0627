"""The sources of replies. Each takes an `Utterance`, and offers the contest its candidates."""
