"""Random templates, against a matcher that follows the definitions and tries every split."""

from itertools import product
from random import Random

import pytest

WORDS = ["red", "green", "blue"]


def random_template(chance, depth):
    if depth == 0 or chance.random() < 0.2:
        return chance.choice([*WORDS, *WORDS, "*", "?"])
    kind = chance.choice(["then", "then", "or", "maybe", "tand", "tor", "toc", "tnot"])
    count = 1 if kind in ("maybe", "toc", "tnot") else chance.choice([2, 2, 3])
    return kind, *(random_template(chance, depth - 1) for _ in range(count))


def written(template):
    if isinstance(template, str):
        return template
    kind, *parts = template
    inner = (" | " if kind == "or" else " ").join(map(written, parts))
    return {"then": f"({inner})", "or": f"({inner})", "maybe": f"[{inner}]"}.get(
        kind, f"({kind} {inner})"
    )


def found(template, words, start, end):
    """Return the first and last word found, for each way of covering `words[start:end]`."""
    if isinstance(template, str):
        fits = template == "*" or (end == start + 1 and template in ("?", words[start]))
        return {hull(range(start + 1, end + 1))} if fits else set()
    kind, first, *rest = template
    if kind == "then":
        after = ("then", *rest) if len(rest) > 1 else rest[0]
        return {
            hull(left + right)
            for cut in range(start, end + 1)
            for left in found(first, words, start, cut)
            for right in found(after, words, cut, end)
        }
    if kind in ("or", "maybe"):
        nothing = {()} if kind == "maybe" and start == end else set()
        return nothing.union(*(found(part, words, start, end) for part in (first, *rest)))
    if kind == "tnot":
        return {()} if start == end and not anywhere(first, words, 0, len(words)) else set()
    operands = [anywhere(part, words, start, end) for part in (first, *rest)]
    if kind == "tor":
        return set().union(*operands)
    return {hull(sum(spans, ())) for spans in product(*operands)}


def anywhere(template, words, start, end):
    stretches = [(a, b) for a in range(start, end + 1) for b in range(a, end + 1)]
    return set().union(*(found(template, words, a, b) for a, b in stretches))


def hull(positions):
    return (min(positions), max(positions)) if positions else ()


@pytest.mark.parametrize("seed", range(4))
def test_matches_and_spans_agree_with_a_plain_matcher(load, seed):
    chance = Random(seed)
    # Each is followed by a word, so that no template is made of tnot alone.
    templates = [("then", random_template(chance, 3), "?") for _ in range(40)]
    templates += [("toc", random_template(chance, 2)) for _ in range(20)]
    direct, chained = (
        load(
            "\n".join(
                f"(defrule r{n} (template {written(template)}) => (assert (DA {n} {span})))"
                for n, template in enumerate(templates)
            )
        )
        for span in ("", "?startpos ?endpos")
    )
    for _ in range(25):
        words = chance.choices(WORDS, k=chance.randint(1, 5))
        expected = {
            (n, *(span or (0, 0)))
            for n, template in enumerate(templates)
            for span in found(template, words, 0, len(words))
        }
        line = " ".join(words)
        assert {act.args for act in chained.understand(line).acts} == expected, line
        assert [act.args[0] for act in direct.understand(line).acts] == sorted(
            {n for n, *_ in expected}
        )
