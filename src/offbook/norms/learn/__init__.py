"""Learning norms from logs. Nothing that plays imports this."""

from offbook.norms.learn.fit import fit_norms

__all__ = ["fit_norms"]
