"""From .rules files to a rule book. Playing a built story imports none of this."""
