"""The odds that a part of a line is a standard act or a taught one."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from offbook.arrays import Floats, Ints
from offbook.hearing.evidence import Evidence, of_part, overlap, scale
from offbook.hearing.hearer import FORMAL_ACTS, says_no_more
from offbook.hearing.parts import parts_of
from offbook.hearing.taught.listener import Listener, Verdict
from offbook.hearing.utterance import Part
from offbook.rules.book import STANCE_ACTS
from offbook.rules.understanding import Act
from offbook.syntax.parse import Parse
from offbook.words.encoder import unit, unpack

_SHORTLIST = 3  # of the taught acts, and of the standard ones
_SAMPLED = 40  # examples of an act whose wording is compared with the line's


class ActOdds(NamedTuple):
    act: Act
    odds: float  # their log
    evidence: Evidence
    examples: "Examples"
    verdict: Verdict | None = None  # of a taught act


class Precedent(NamedTuple):
    text: str
    likeness: float  # the cosine of their meanings
    chance: float  # that the line is of its kind


@cache
def standard_examples() -> tuple[tuple[str, str], ...]:
    """Return the text and the act of each example of a standard act."""
    # Not CSV: Godot would take that for a translation, in a pack inside a game's folder.
    by_act = json.loads(files(__package__).joinpath("standard.json").read_bytes())
    return tuple((text, act) for act, texts in by_act.items() for text in texts)


def recorded_act(role: str, kind: str) -> str:
    return f"{role}: {kind}"


class Examples:
    """One act's examples."""

    def __init__(self, texts: Sequence[str], vectors: Floats | None) -> None:
        self._texts, self.vectors = texts, vectors
        self.centre = None if vectors is None else unit(vectors.mean(0))
        sampled = texts[:: 1 + len(texts) // _SAMPLED]
        parts = [part for text in sampled for part in parts_of(Parse(text), None)[-1:]]
        self._count = max(len(parts), 1)
        self._wordings = [({*part.stems}, {*part.words}) for part in parts]
        self._stems = {stem for part in parts for stem in part.stems}
        self._forms = Counter(each for part in parts for each in _form(part).items())

    def nearest(self, part: Part) -> str:
        """Return the example that is nearest in meaning, or nothing if there is no encoder."""
        if self.vectors is None or not part.meaning:
            return ""
        return self._texts[int((self.vectors @ part.meaning.vector).argmax())]

    def evidence(self, part: Part) -> Evidence:
        stems, words = {*part.stems}, {*part.words}
        same = {
            f"same {key}": self._forms[key, own] / self._count for key, own in _form(part).items()
        }
        found: Evidence = same | {
            "examples": math.log(self._count) / 2,
            "stems in examples": len(stems & self._stems) / max(len(stems), 1),
            "stems not in examples": min(len(stems - self._stems), 5) / 2,
            "nearest stems": max((overlap(stems, own) for own, _ in self._wordings), default=0),
            "nearest words": max((overlap(words, own) for _, own in self._wordings), default=0),
            "never so sought": not same["same sought"],
            "examples ask": self._forms["mood", "asks"] / self._count,
        }
        if self.vectors is not None and self.centre is not None and part.meaning:
            likeness = np.sort(self.vectors @ part.meaning.vector)
            found["nearest"], found["three nearest"] = likeness[-1], likeness[-3:].mean()
            found["centre"] = float(self.centre @ part.meaning.vector)
        return found


class Acts:
    """Holds nothing of any scene."""

    def __init__(
        self,
        known: Collection[str],
        listener: Listener | None,
        examples: Sequence[tuple[str, str]],
        vectors: Ints | None,
    ) -> None:
        """`known` are the acts that the script heeds. `vectors` go with `examples`."""
        self._listener = listener
        self._standard = _by_act(examples or standard_examples(), vectors, known)
        self._examples, self._vectors = examples, vectors
        self._recorded_of = cache(self._gather)
        self._taught: dict[str, Examples] = {}
        if listener:
            taught = listener.taught
            samples = [(each.text, each.act) for each in taught.samples]
            self._taught = _by_act(samples, taught.vectors, [act.name for act in taught.acts])
        self._centres = np.array([each.centre for each in self._standard.values()])

    def is_settled(self, part: Part) -> bool:
        """Whether it is only "hello" or the like, so that there is nothing to weigh."""
        is_example = self._listener and self._listener.example_act(part.text)
        return says_no_more(part) and not is_example

    def odds(self, part: Part, beat: str | None) -> list[ActOdds]:
        """Return the odds of each act that is worth a look."""
        found = [*self._of_taught(part, beat), *self._of_standard(part)]
        if not found:
            return []
        top = max(evidence.get("nearest", 0) for _, evidence, _ in found)
        shared = of_part(part) | {"some rule": any(part.acts.values())}
        rows = [shared | each | {"behind": top - each.get("nearest", 0)} for _, each, _ in found]
        odds = scale("acts", bool(part.meaning)).weigh(rows, part)[:, 0].tolist()
        return [
            ActOdds(act, own, row, (self._taught if verdict else self._standard)[act.act], verdict)
            for (act, _, verdict), own, row in zip(found, odds, rows, strict=True)
        ]

    def precedent(self, part: Part, role: str) -> Precedent | None:
        """Return a role's recorded line that is nearest a part."""
        if self._vectors is None or not part.meaning:
            return None
        rows, vectors, kinds = self._recorded_of(role)
        if not rows:
            return None
        likeness = vectors @ part.meaning.vector
        text, kind = self._examples[rows[int(likeness.argmax())]]
        row = of_part(part) | kinds[kind].evidence(part)
        odds = scale("acts", True).weigh([row], part)[0, 0]
        return Precedent(text, float(likeness.max()), float(1 / (1 + np.exp(-odds))))

    def _gather(self, role: str) -> tuple[list[int], Floats, dict[str, Examples]]:
        assert self._vectors is not None
        own = recorded_act(role, "")
        rows = [n for n, (_, act) in enumerate(self._examples) if act.startswith(own)]
        kinds = _by_act(self._examples, self._vectors, {self._examples[n][1] for n in rows})
        return rows, unpack(self._vectors[rows]), kinds

    def _of_standard(self, part: Part) -> Iterator[tuple[Act, Evidence, None]]:
        ruled = {
            a: share for a, share in part.acts.items() if a.act not in (*FORMAL_ACTS, *STANCE_ACTS)
        }
        like: list[Act] = []
        if self._vectors is not None and self._standard and part.meaning:
            names, likeness = [*self._standard], self._centres @ part.meaning.vector
            like = [Act(names[at]) for at in np.argsort(-likeness, kind="stable")[:_SHORTLIST]]
        # Meaning cannot tell "you fool" from "he is a fool", nor from "you are no fool".
        if part.asides & {"other", "reported"}:
            like = []
        for act in dict.fromkeys([*ruled, *like]):
            if examples := self._standard.get(act.act):
                own = {"by rule": act in ruled, "read by rule": ruled.get(act, 0), act.act: 1}
                yield act, examples.evidence(part) | own, None

    def _of_taught(self, part: Part, beat: str | None) -> Iterator[tuple[Act, Evidence, Verdict]]:
        if not (listener := self._listener):
            return
        verdict = listener.judge(part.parse, part.positions, beat)
        margins = verdict.scores.by_act - listener.taught.threshold
        ranked = np.argsort(-margins, kind="stable")[: _SHORTLIST + 1].tolist()
        example = listener.example_act(part.text)
        for rank, number in enumerate(ranked[:_SHORTLIST] if example != "" else ()):
            name = listener.taught.acts[number].name
            if verdict.allowed[number] and name in self._taught:
                rival = max((margins[other] for other in ranked if other != number), default=-1)
                is_accepted = verdict.accepted and number == verdict.best
                own = {
                    "taught": 1,
                    "margin": float(margins[number].clip(-2, 2)),
                    "lead": float((margins[number] - rival).clip(-2, 2)),
                    "accepted": is_accepted,
                    "rank": rank,
                    "is an example": example == name,
                }
                as_this = verdict._replace(best=number, accepted=is_accepted)
                act = listener.act(part.parse, as_this)
                yield act, self._taught[name].evidence(part) | own, as_this


def _by_act(
    samples: Sequence[tuple[str, str]], vectors: Ints | None, known: Collection[str]
) -> dict[str, Examples]:
    rows = defaultdict(list)
    for number, (_, act) in enumerate(samples):
        rows[act].append(number)
    return {
        act: Examples(
            [samples[n][0] for n in own], None if vectors is None else unpack(vectors[own])
        )
        for act, own in rows.items()
        if act in known
    }


def _form(part: Part) -> dict[str, object]:
    return {
        "mood": part.mood,
        "sought": part.sought,
        "negation": part.is_negated,
        "aside": part.asides,
    }
