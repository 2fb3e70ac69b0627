"""Which recorded lines may be said."""
