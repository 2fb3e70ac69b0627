"""Signs that a question is not a whole thought, or that its answer tells nothing."""

from offbook.lore.build.doubts.pair import COMPLEMENTS, Check, Pair
from offbook.lore.build.english import words
from offbook.lore.build.tree import Node, lemmas


def _unfinished_question(pair: Pair) -> bool:
    """`Who put the key?`"""
    return any(
        _lacks_complement(verb)
        for verb in pair.asked
        if verb.relation in ("Root", "Xcomp", "Ccomp") and not verb.has("Verbatim")
    )


def _unfinished_answer(pair: Pair) -> bool:
    """`Because he would.`"""
    answer = pair.answer
    reported = answer.relation == "Ccomp" and answer.is_finite and not answer.has("Verbatim")
    if reported and not answer.one("Tsub", "Expl"):
        return True
    if answer.tag == "MD":
        return not answer.one(*COMPLEMENTS)
    return bool(answer.one("Tsub", "Aux")) and _lacks_complement(answer)


def _lacks_complement(verb: Node) -> bool:
    if not verb.is_verb or verb.word < 0 or verb.has("Pass"):
        return False
    if verb.lemma in words("putting") and not verb.one("Locn", "Prep", "Prt", "Adv"):
        return True
    if verb.lemma in ("spend", "put", "take", "give"):
        return not verb.one("Tobj", "Ccomp", "Prt")
    if verb.lemma in words("motion") and verb.one("Prt", "Adv"):  # "came back"
        return False
    if verb.lemma in words("occurring") and verb.one("Time", "Manner", "Duration", "Until"):
        return False
    return verb.lemma in words("incomplete") and not verb.one(*COMPLEMENTS)


def _empty_subject(pair: Pair) -> bool:
    """`What is it expected?`"""
    question = pair.question
    dummy = any(node.has("Dummy") for node in question.children)
    return dummy and not question.one("Pred") and question.lemma not in ("rain", "snow")


def _odd_question(pair: Pair) -> bool:
    """`What is the motive for?`, `Who hurt yourself?`"""
    question = pair.question
    if pair.asks_for("Tsub"):
        cast = (node for node in pair.asked if node.referent and node.referent.role)
        return any(node.text.endswith("self") for node in cast)
    if pair.asks_for("Pobj", "Manner"):
        return question.lemma == "be" and not question.one("Pred")
    return False


def _empty_answer(pair: Pair) -> bool:
    """`It`, `himself`, `something`, `for a while`."""
    if pair.answer.word < 0:
        return False
    core = pair.answer.one("Pobj") or pair.answer
    if core.has("Pron") and not core.referent:
        return not (core.has("Open") and core.has("Person"))
    if core.text.endswith(("self", "selves")) or core.tag[:1] == "W":
        return True
    if not any(character.isalnum() for node in core.walk() for character in node.text):
        return True
    empty = words("vague") | words("pointing") | words("any_time")
    return core.lemma in empty and not _is_qualified(core)


def _relative_time(pair: Pair) -> bool:
    """`When did he leave? Later.` Later than what?"""
    answer = pair.answer
    bare = answer.lemma in words("time_adverb") and not answer.children
    return bare and not pair.clause.has("Modal")


def _broken_idiom(pair: Pair) -> bool:
    """`What did the wedding take? Place.`"""
    answer = pair.answer
    if answer.relation == "Pobj":
        return answer.lemma in words("idiom") and not _is_qualified(answer)
    if answer.relation != "Tobj":
        return False
    verb = next((node for node in pair.asked if pair.wh in node.children), pair.question)
    bare = answer.tag == "NN" and not answer.children and verb.lemma in ("take", "make")
    stock = answer.lemma in words("idiom") or answer.has("Time")
    return answer.lemma == "time" or (verb.lemma in words("light") and (stock or bare))


def _is_qualified(noun: Node) -> bool:
    return bool(noun.one("Prep", "Relcl", "Acl", "Attrib", "Count", "Compound"))


def _answered_already(pair: Pair) -> bool:
    """`Who likes Mara's goat? Mara.` But `Who said that she left?` gives nothing away."""
    stays_pronoun = pair.answer.relation == "Tsub" and not pair.question.one("Source")
    asked = lemmas(node for node in pair.asked if not (stays_pronoun and node.has("Pron")))
    told = lemmas(pair.answer.walk())
    return bool(told) and set(told) <= set(asked)


def _too_general(pair: Pair) -> bool:
    """`Who insisted?` could be asked of any moment in a tale."""
    telling = sum((n.is_content and n.tag[:2] != "RB") or n.has("Open") for n in pair.asked)
    question = pair.question
    if pair.subject.has("Time"):  # "Had several years passed?"
        return True
    if question.lemma in words("report") and not question.one(*COMPLEMENTS):
        return True
    if not pair.wh:
        return telling < 3
    return telling < 2 and (question.lemma != "be" or pair.asks_for("Tsub"))


def _unclear_way(pair: Pair) -> bool:
    """`Who went away?` needs a where, and `Where did he go to the mill?` has one too many."""
    question = pair.question
    if pair.asks_for("Locn"):
        ways = words("directional") | words("locative")
        return any(way.lemma in ways for way in question.all("Locn", "Prep"))
    return question.lemma in ("go", "come") and not question.one(*COMPLEMENTS)


def _negative_noun(pair: Pair) -> bool:
    """`What listened? Not a soul.` `What did not a soul hear?`"""
    nouns = [noun for noun in (pair.subject, pair.answer) if noun.is_noun]
    return any(node.has("Negative") for noun in nouns for node in noun.walk())


ANYWHERE: list[Check] = [
    _unfinished_question,
    _unfinished_answer,
    _empty_subject,
    _odd_question,
    _empty_answer,
    _relative_time,
    _broken_idiom,
    _answered_already,
]
IN_PROSE: list[Check] = [_too_general, _unclear_way, _negative_noun]
