"""The rows that a script's lines and things give a translator: a whole sentence for each case."""

from collections.abc import Iterator
from itertools import product

from msgspec.structs import replace

from offbook.drama.script import Thing, Value, Wording
from offbook.drama.wording import flattened
from offbook.facts.language import Call, Either, Term, Test
from offbook.facts.names import parts_of
from offbook.moves.slots import escape
from offbook.story.locales.entry import VALUE, Entry
from offbook.story.locales.model import Plurals

# Whether each way to test for one thing holds of one thing.
_OF_ONE = {("==", 1): True, ("!=", 1): False, (">", 1): False, (">=", 2): False, ("<", 2): True}


def template(wording: Wording) -> str:
    return "".join(escape(x) if isinstance(x, str) else f"{{{x.written}}}" for x in wording)


def cases(line: Entry, wording: Wording, plurals: Plurals) -> Iterator[Entry]:
    """Yield a row for each way that a line's conditions fall out, and each plural form."""
    values = [part for part in parts_of(wording) if isinstance(part, Value)]
    if not (tests := [*dict.fromkeys(each.term for each in values if each.options)]):
        yield replace(line, text=template(wording))
        return
    slots = [each for each in values if not each.options]
    count = next((x for x in slots if any(_of_one(t, x.term) is not None for t in tests)), None)
    counting = {t: own for t in tests if count and (own := _of_one(t, count.term)) is not None}
    others = [each for each in tests if each not in counting]
    for number, truths in enumerate(product((True, False), repeat=len(others))):
        texts = []
        for is_one in (True, False):
            holds = dict(zip(others, truths, strict=True))
            holds |= {test: own == is_one for test, own in counting.items()}
            texts.append(template(flattened(wording, holds.__getitem__)))
        case = replace(line, id=f"{line.id}.{number + 1}" if others else line.id)
        if not count or any(f"{{{count.written}}}" not in each for each in texts):
            # With no number to go by, play can only tell the English wordings apart.
            for suffix, text in zip(("", ".other"), dict.fromkeys(texts), strict=False):
                yield replace(case, id=case.id + suffix, text=text)
            continue
        for form, samples in plurals.samples.items():
            text, also = texts if samples[0] == 1 else texts[::-1]
            context = "; ".join(filter(None, [line.context, _when(count.written, samples)]))
            yield replace(
                case, id=f"{case.id}.{form}", text=text, context=context,
                form=form, count=count.written, also=also,
            )  # fmt: skip


def names(thing: Thing, plurals: Plurals) -> Iterator[Entry]:
    """Yield a thing's name, its plural, and any further form that a number before it calls for."""
    one = Entry(
        id=f"thing:{thing.id}",
        kind=VALUE,
        text=escape(thing.name),
        context="A thing",
        place=thing.place,
    )
    several = replace(
        one, id=f"{one.id}.other", text=escape(thing.plural), context="Several of them"
    )
    yield replace(one, form="one", also=several.text)
    yield replace(several, form="other", also=one.text)
    for form, samples in plurals.samples.items():
        if form not in ("one", "other"):
            context = _when("the number before it", samples)
            yield replace(several, id=f"{one.id}.{form}", context=context, form=form, also=one.text)


def _when(count: str, samples: list[float]) -> str:
    return f"When {count} is {', '.join(map(str, samples))}{', …' * (len(samples) > 3)}"


def _of_one(test: Term, count: Term) -> bool | None:
    match test:
        case Either(Test(Call(sign, (left, int(limit))))) if left == count:
            return _OF_ONE.get((sign, limit))
    return None
