"""What stands among the words of a recorded line, and is no word."""

START, END = "#START#", "#END#"
UNKNOWN = "#UNKNOWN#"  # any word that the story does not hold
