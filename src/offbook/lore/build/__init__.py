"""What builds lore: the parser, the tree patterns and the generator. Playing needs none of it."""

from offbook.lore.build.assemble import build_lore

__all__ = ["build_lore"]
