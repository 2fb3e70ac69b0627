"""Loading, building and playing stories: the public API."""
