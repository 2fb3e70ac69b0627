"""Checking that taught acts leave lore its questions."""

from collections import defaultdict
from collections.abc import Iterator

from offbook.drama.check import warning
from offbook.errors import Diagnostic, Place
from offbook.hearing.acts import Acts
from offbook.hearing.hearer import Earshot
from offbook.hearing.teach.examples import EXAMPLES
from offbook.lore.deixis import asked
from offbook.story.story import Story

_MOST = 400  # questions that are tried


def check_examples(story: Story) -> Iterator[Diagnostic]:
    """Report each taught act that some of lore's own questions would be heard as."""
    built, listener = story.built, story.hearer.listener
    if not built.lore or not listener:
        return
    acts, lore = Acts((), listener, (), None), built.lore
    lines = [*{line.sentence: line for line in reversed(lore.lines) if line.shown}.values()]
    taken = defaultdict(list)
    for line in reversed(lines[:: 1 + len(lines) // _MOST]):
        sentence = lore.sentences[line.sentence]
        question = asked(line.question, next(iter(lore.topics[sentence.topic].knowers), ""))
        for part in story.hearer.hear(question, Earshot()).parts[:1]:
            best = max(acts.odds(part, None), key=lambda each: each.odds, default=None)
            if best and best.odds > 0:
                taken[best.act.act].append(f'"{question}" ({sentence.file}:{sentence.line})')
    for act, questions in taken.items():
        others = f" and {len(questions) - 1} more" if questions[1:] else ""
        cause = (
            f"the examples of {act} also fit a question that lore answers: {questions[0]}{others}"
        )
        repair = "Add such questions as examples with no act, or make this act's examples narrower."
        row = next(each.line for each in listener.taught.samples if each.act == act)
        yield warning("takes-lore", cause, repair, Place(EXAMPLES, row))
