"""Bringing older formats up to date. Each step takes one format's plain JSON to the next's."""

from collections.abc import Callable, Mapping
from typing import Any

from offbook.words.morphology import morphology
from offbook.words.stems import stem

Document = dict[str, Any]
Steps = Mapping[int, Callable[[Document], None]]  # by the format that each step reads


def migrate(document: Document, version: int, steps: Steps) -> Document:
    if version < 1:
        raise ValueError(f"there is no format {version}")
    try:
        for old in range(version, len(steps) + 1):
            steps[old](document)
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError(f"it is not in format {version}: {error!r}") from None
    return document


def _save_from_1(scene: Document) -> None:
    """Format 2 has the conversation. Whoever was addressed still is."""
    scene.pop("answer", None)
    scene["conversation"] = {"addressee": scene.get("addressed", "")}


def _save_from_2(scene: Document) -> None:
    """Format 3 keeps a line's manner, and one thread for characters and norms alike."""
    scene.get("thread", {}).pop("verdict", None)
    for name in ("recent", "terms", "earlier_terms"):
        scene.get("watch", {}).pop(name, None)


def story_from_1(story: Document) -> None:
    """Format 2 has more vectors, which are made as it opens, and stems a story's own plurals."""
    if not (index := story.get("lore_index")):
        return
    index["vectors"] = None
    for telling in index["tellings"]:
        for terms in telling[2:5]:
            terms[:] = [t if t[0] == "@" or morphology().is_word(t) else stem(t) for t in terms]


SAVE_STEPS: Steps = {1: _save_from_1, 2: _save_from_2}
