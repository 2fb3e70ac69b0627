"""Fitting the thread's models to logs. Playing never imports this."""
