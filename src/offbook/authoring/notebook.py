"""A scene's claims as people read them, in the terminal and in the studio."""

from collections.abc import Iterator
from typing import NamedTuple

from offbook.story.scene import Scene


class Entry(NamedTuple):
    speaker: str
    text: str
    notes: list[str]

    def __str__(self) -> str:
        return f"{self.speaker}: {self.text}" + "".join(f" ({note})" for note in self.notes)


def notebook(scene: Scene) -> Iterator[Entry]:
    """Yield each speaker's claims together, in the order that they were heard."""
    claims, names = scene.claims, scene.names
    tellers = {each.id: names.get(each.speaker, each.speaker) for each in reversed(claims)}
    speakers = [*dict.fromkeys(each.speaker for each in claims)]
    for claim in sorted(claims, key=lambda each: speakers.index(each.speaker)):
        against = (tellers.get(x) or f"the {x.replace('_', ' ')}" for x in claim.contradicted_by)
        notes = [f"from {names.get(claim.source, claim.source)}"] * bool(claim.source)
        notes += [f"contradicted by {each}" for each in dict.fromkeys(against)]
        notes += ["withdrawn"] * claim.is_withdrawn
        yield Entry(names.get(claim.speaker, claim.speaker), claim.text, notes)
