"""Building a story from its sources. Playing never imports this."""
