"""Other matchers, given the same templates. Each is a function from a line to the set of acts.

A template is a shape and its words:

    phrase  (* a b *)            all     (tand a b)
    gap     (* a * b *)          choice  (* (a | b) c *)
"""

import re

WORD = re.compile(r"\w+")


def words_of(line):
    return WORD.findall(line.lower())


def regexes(templates):
    """A loop of compiled regexes, each starting with a literal so that it is searched for fast."""

    def pattern(shape, words):
        if shape == "phrase":
            return f" {' '.join(words)} "
        if shape == "choice":
            return " (?:{}|{}) {} ".format(*words)
        orders = [words] if shape == "gap" else [words, words[::-1]]
        return "|".join(f" {first} (?:.* )?{second} " for first, second in orders)

    searches = [(re.compile(pattern(shape, words)).search, act) for shape, words, act in templates]

    def understand(line):
        text = f" {' '.join(words_of(line))} "
        return {act for search, act in searches if search(text)}

    return understand


def clips(templates):
    """The paper's design: a fact for each word, and a Rete network."""
    import clips

    engine, found, known = clips.Environment(), set(), set()
    engine.define_function(lambda act: found.add(str(act)), "heard")
    for number, (shape, words, act) in enumerate(templates):
        known.update(words)
        if shape == "phrase":
            rest = [f"(wo-{word} =(+ ?at {n}))" for n, word in enumerate(words[1:], 1)]
            condition = f"(wo-{words[0]} ?at) {' '.join(rest)}"
        else:
            condition = {
                "all": "(wo-{} ?) (wo-{} ?)",
                "gap": "(wo-{} ?at) (wo-{} ?later&:(> ?later ?at))",
                "choice": "(or (wo-{} ?at) (wo-{} ?at)) (wo-{} =(+ ?at 1))",
            }[shape].format(*words)
        engine.build(f"(defrule r{number} {condition} => (heard {act}))")

    def understand(line):
        found.clear()
        words = enumerate(words_of(line))
        facts = [engine.assert_string(f"(wo-{word} {at})") for at, word in words if word in known]
        engine.run()
        for fact in facts:
            fact.retract()
        return set(found)

    return understand


def hassil(templates):
    from hassil import Intents, recognize_all

    def sentences(shape, words):
        if shape == "phrase":
            cores = [" ".join(words)]
        elif shape == "choice":
            cores = ["({}|{}) {}".format(*words)]
        else:
            orders = [words] if shape == "gap" else [words, words[::-1]]
            cores = [f"{first} [{{between}} ]{second}" for first, second in orders]
        return [f"[{{before}} ]{core}[ {{after}}]" for core in cores]

    data = {}
    for shape, words, act in templates:
        data.setdefault(act, []).append({"sentences": sentences(shape, words)})
    intents = Intents.from_dict(
        {
            "language": "en",
            "intents": {act: {"data": blocks} for act, blocks in data.items()},
            "lists": {name: {"wildcard": True} for name in ("before", "between", "after")},
        }
    )
    return lambda line: {r.intent.name for r in recognize_all(" ".join(words_of(line)), intents)}


def spacy(templates):
    import spacy
    from spacy.matcher import Matcher

    nlp = spacy.blank("en")
    matcher = Matcher(nlp.vocab)
    for shape, words, act in templates:
        tokens = [{"LOWER": word} for word in words]
        if shape == "phrase":
            matcher.add(act, [tokens])
        elif shape == "choice":
            matcher.add(act, [[first, tokens[2]] for first in tokens[:2]])
        else:
            orders = [tokens] if shape == "gap" else [tokens, tokens[::-1]]
            matcher.add(act, [[first, {"OP": "*"}, second] for first, second in orders])
    return lambda line: {nlp.vocab.strings[act] for act, _, _ in matcher(nlp.make_doc(line))}


PEERS = {"regexes": regexes, "CLIPS": clips, "hassil": hassil, "spaCy": spacy}
