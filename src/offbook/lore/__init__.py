"""Plain-English knowledge to ranked question menus."""
