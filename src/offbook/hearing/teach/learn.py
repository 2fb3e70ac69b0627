"""From examples to a model, its templates and a report."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from threadpoolctl import threadpool_limits

from offbook.hearing.taught.model import Sample, Taught
from offbook.hearing.teach.fit import cross_validate, fit, threshold
from offbook.hearing.teach.lessons import Lessons
from offbook.hearing.teach.report import Report, report
from offbook.hearing.teach.template_file import Offer, offer
from offbook.rules.book import RuleBook
from offbook.words.encoder import Encoder, pack


class Course(NamedTuple):
    taught: Taught  # with no templates yet: the author has the last word on those
    offers: list[Offer]
    report: Report


def learn(
    samples: Sequence[Sample],
    book: RuleBook,
    encoder: Encoder | None,
    progress: Callable[[str], None],
) -> Course:
    """Learn the samples' acts, with the word lists and declarations of `book`.

    The same input always gives the same result.
    """
    with threadpool_limits(1):  # sums that are split among threads differ in their last bits
        progress(f"Reading {len(samples):,} examples")
        lessons = Lessons(samples, book, encoder)
        scores = cross_validate(lessons, progress)
        progress("Learning from all the examples")
        weights = fit(lessons, np.ones(len(lessons.labels), dtype=np.bool_))
    marked = not all(each.act for each in samples)
    bar = threshold(scores, lessons.labels[: lessons.tested], marked)
    vectors = lessons.vectors
    taught = Taught(
        acts=lessons.acts,
        templates=lessons.book,
        terms=lessons.terms,
        rarity=lessons.rarity,
        weights=replace(weights, terms=weights.terms.astype(np.float16)),
        threshold=bar,
        samples=lessons.samples,
        stand_ins=lessons.stand_ins,
        vectors=None if vectors is None else pack(vectors[: len(samples)]),
    )
    acts, miner = {act.name: act for act in lessons.acts}, lessons.miner
    offers = [offer(each, acts[each.act], miner.members[each.act]) for each in miner.mine(-1)]
    return Course(taught, offers, report(lessons, scores, bar))
