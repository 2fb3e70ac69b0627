"""From .beats files to a script. Nothing here is needed to play a built story."""
