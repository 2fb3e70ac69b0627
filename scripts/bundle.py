"""Build the bundled stories again. They hold no encoder, and play by words if none can be had.

Usage: python scripts/bundle.py [NAME...]
"""

import sys

from offbook.build.folder import without_encoder
from offbook.loading import EXAMPLES, quietly
from offbook.story.formats.archive import write_story

for path in sorted(EXAMPLES.glob("*/*.offbook")):
    if path.stem in sys.argv[1:] or not sys.argv[1:]:
        write_story(path, without_encoder(path.parent, quietly))
