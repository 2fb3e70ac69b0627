"""The table of targets, which the fuzzer and the tests share."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from fuzz import stored, tables, written
from fuzz.mutate import mutate_bytes, mutate_text
from offbook import OffbookError
from offbook.loading import EXAMPLES

_HERE = Path(__file__).parent


class Target(NamedTuple):
    read: written.Run  # given the input and a folder of its own
    seeds: Callable[[], list[bytes]]
    is_text: bool = True

    def run(self, data: bytes, folder: Path) -> None:
        """Raise whatever a user must never see."""
        try:
            self.read(data, folder)
        except OffbookError as error:
            assert str(error)

    def inputs(self, count: int) -> Iterator[bytes]:
        """Yield mutated seeds, the same on every run."""
        random, seeds = Random(0), self.seeds()
        for _ in range(count):
            seed = random.choice(seeds)
            yield mutate_text(seed, seeds, random) if self.is_text else mutate_bytes(seed, random)


def _seeds(name: str, *examples: str) -> Callable[[], list[bytes]]:
    """A seeds file holds several, with a line of % between them."""

    def read() -> list[bytes]:
        found = [path.read_bytes() for each in examples for path in sorted(EXAMPLES.glob(each))]
        return found + re.split(rb"(?m)^%\n", (_HERE / "seeds" / f"{name}.txt").read_bytes())

    return read


TARGETS = {
    "rules": Target(written.rules, _seeds("rules", "restaurant/rules/*")),
    "templates": Target(written.templates, _seeds("templates")),
    "facts": Target(written.facts, _seeds("facts")),
    "beats": Target(written.beats, _seeds("beats")),
    "lore-source": Target(written.lore_source, _seeds("lore", "village/lore/*")),
    "lore": Target(written.lore, _seeds("lore")),
    "quests": Target(written.quests, _seeds("quests")),
    "world": Target(written.world, _seeds("world")),
    "settings": Target(written.settings, _seeds("settings", "*/offbook.toml")),
    "lock": Target(written.lock, _seeds("lock")),
    "transcripts": Target(written.transcripts, _seeds("transcripts", "dinner/tests/s*")),
    "typed": Target(written.typed, _seeds("typed")),
    "protocol": Target(written.protocol, _seeds("protocol")),
    "log-tables": Target(tables.logs(".csv", ".tsv"), _seeds("log-tables")),
    "log-json": Target(tables.logs(".jsonl", ".json"), _seeds("log-json")),
    "log-text": Target(tables.logs(".txt"), _seeds("log-text")),
    "times": Target(tables.times, _seeds("times")),
    "tables": Target(tables.tables, _seeds("tables")),
    "learning": Target(tables.learning, _seeds("learning", "starter/logs/*")),
    "translations": Target(tables.translations, _seeds("translations")),
    "saves": Target(stored.saves, stored.choices, is_text=False),
    "stories": Target(stored.stories, stored.story_choices, is_text=False),
    "archives": Target(stored.archives, stored.small_archive, is_text=False),
}
