"""The shape of an English line, found by rule: its clauses, what it denies, what it wants."""
