"""Resolving pronouns by salience, after Lappin and Leass (1994), and marking the unclear ones."""

from msgspec import Struct
from msgspec.structs import replace

from offbook.lore.build.english import PRONOUNS, words
from offbook.lore.build.generator import phrase
from offbook.lore.build.nouns import is_alive
from offbook.lore.build.referents import referent_of
from offbook.lore.build.tree import Node, Referent
from offbook.lore.deixis import PLAYER

# How well each kind of pronoun fits each kind of referent.
_FITS = {
    "male": {"male": 1.0, "person": 0.7, "name": 0.7, "animal": 0.3},
    "female": {"female": 1.0, "person": 0.7, "name": 0.7, "animal": 0.3},
    "thing": {"thing": 1.0, "animal": 1.0, "group": 0.8, "name": 0.4},
    "plural": {"plural": 1.0, "group": 0.6},
}
# What a mention adds to its referent's salience. It halves with each sentence, until it is gone.
_SALIENCE = {"Tsub": 4, "Tobj": 2, "Tind": 2, "Pred": 2, "Pobj": 1, "Poss": 1, "Conj": 1}
_HEADING, _NESTED, _LASTING, _GONE = 1.5, 0.6, 0.4, 0.25
_MAIN = (
    "Root",
    "ROOT",
    "Conj",
    "RunOn",
    "Ccomp",
)  # other clauses' subjects count for less
# The lemmas of what an open pronoun stands for, and of the "she" that a section begins with.
_OPEN, _UNNAMED = ("?",), ("?", "?")
# A referent must be more than so many times likelier than the next. To mistake a person is worse.
_LEAD = {"male": 2.0, "female": 2.0, "thing": 1.5, "plural": 1.5}

Salience = dict[Referent, float]


class Context(Struct, frozen=True, array_like=True):
    """What one sentence leaves for the next."""

    salient: tuple[tuple[Referent, float], ...] = ()
    running: bool = False  # it was running prose, not a note by itself
    begun: bool = False  # the section has had a sentence


def resolve(
    root: Node, before: Context, owner: Referent | None, topic: Referent | None, running: bool
) -> Context:
    """Give each pronoun a referent or a feature, in place, and return the next context.

    `Unclear` pronouns could mean several things. `Open` ones follow nothing that they could mean,
    and stay as the author wrote them. `owner` is who "I" is, and `topic` what the heading names.
    """
    parents = {child: node for node in root.walk() for child in node.children}
    salience: Salience = dict(before.salient)
    known = (each for each in salience if topic and each.name and each.lemmas[-1:] == topic.lemmas)
    if meant := next(known, topic if topic and topic.kind else None):
        _mention(salience, meant, _HEADING)
    seen: dict[Node, Referent] = {}
    for node in root.in_order():
        if node.has("Pron") and not node.referent:
            kind = PRONOUNS[node.text.lower()].kind
            if kind not in _FITS:
                _resolve_speaker(node, kind, owner, parents)
                continue
            _resolve_third(node, kind, salience, seen, parents)
            if node.has("Dummy", "Quoted"):
                continue
            if node.has("Open") and kind in ("male", "female") and not before.begun:
                node.features |= {"Unnamed"}
            unknown = _UNNAMED if node.has("Unnamed") else _OPEN * node.has("Open")
            seen[node] = node.referent or Referent("", kind, lemmas=unknown)
            if kind in ("male", "female") and seen[node].kind in ("person", "name"):
                seen[node] = replace(seen[node], kind=kind)  # so a later "him" is not this "she"
        elif _introduces(node, parents.get(node, node)):
            seen[node] = referent_of(_as_named(node, parents.get(node, node)))
            node.alias = seen[node].name
            if node.has("Person") and node.one("Conj"):  # "Tom and I met. He …"
                _mention(salience, referent_of(_first_of(node)), _SALIENCE["Conj"])
        else:
            continue
        # "The edge of the world" is not about the world.
        is_nested = node.relation == "Pobj" and parents.get(parents[node], node).is_noun
        is_minor = node.relation == "Tsub" and parents[node].relation not in _MAIN
        weight = _SALIENCE["Tobj"] if is_minor else _SALIENCE.get(node.relation, 1)
        _mention(salience, seen[node], _NESTED if is_nested else weight)
    for node in (n for verb in root.walk() for n in verb.all("Pred", "Oprd") if n.has("Name")):
        named = parents[node].all("Tsub", "Tobj")
        if any(each.lemma == "name" or each.referent == node.referent for each in named):
            node.referent = None  # in "I am Odo" or "they call me Odo", the name is what is told
    left = (
        (each, max(weight / 2, _LASTING * _is_someone(each))) for each, weight in salience.items()
    )
    return Context(tuple((each, weight) for each, weight in left if weight > _GONE), running, True)


def _is_someone(referent: Referent) -> bool:
    """A man or a woman with a name can be a "he" or a "she" long after the last mention."""
    return referent.kind in ("male", "female") and referent.name[:1].isupper() and not referent.role


def _as_named(noun: Node, verb: Node) -> Node:
    """Return Denise for the supervisor of `Your supervisor is Denise`."""
    name = verb.one("Pred") if verb.lemma == "be" and noun.relation == "Tsub" else None
    is_named = name and name.has("Name") and not noun.has("Name") and not verb.one("Neg")
    return name if name and is_named and not noun.referent else noun


def _first_of(pair: Node) -> Node:
    features = pair.features - {"Plur"} if pair.tag[-1] != "S" else pair.features
    return pair.without("Conj", "Cc").but(features=features)


def _mention(salience: Salience, referent: Referent, weight: float) -> None:
    for known in [each for each in salience if _key(each) == _key(referent)]:
        weight += salience.pop(known)
        kind = known.kind if referent.kind in ("person", "name") else referent.kind
        referent = replace(
            referent, kind=kind, tokens=(*sorted({*known.tokens, *referent.tokens}),)
        )
    salience[referent] = weight


def _introduces(node: Node, parent: Node) -> bool:
    if node.has("Negative"):
        return False
    if node.relation == "Pred" and not parent.one("Expl"):
        return False  # in "Mara is the innkeeper", the innkeeper is nobody new
    return bool(node.referent) or (
        node.is_noun and node.relation in _SALIENCE and not node.has("Time")
    )


def fits(pronoun: Node, noun: Node) -> bool:
    """Return whether a third-person pronoun could stand for a noun."""
    kind = PRONOUNS[pronoun.text.lower()].kind
    if noun.has("Pron"):
        return PRONOUNS[noun.text.lower()].kind == kind
    if kind == "plural" or noun.has("Plur"):
        return kind == "plural" and noun.has("Plur", "Group")
    return referent_of(noun).kind in _FITS.get(kind, ())


def _resolve_speaker(
    node: Node, kind: str, owner: Referent | None, parents: dict[Node, Node]
) -> None:
    if not node.has("Quoted"):
        node.referent = Referent("you", "person", PLAYER) if kind == "second" else owner
    elif kind == "first":
        verb: Node | None = node
        while verb and verb.has("Quoted"):
            verb = parents.get(verb)
        speaker = verb.one("Tsub") if verb and verb.lemma in words("report") else None
        if speaker and not speaker.has("Pron") and referent_of(speaker).name:
            node.referent = referent_of(speaker)
    if not node.referent:
        node.features |= {"Unclear"}


def _resolve_third(
    node: Node, kind: str, salience: Salience, seen: dict[Node, Referent], parents: dict[Node, Node]
) -> None:
    verb = parents.get(node, node)
    if kind == "thing" and node.relation == "Tsub" and _is_dummy(verb):
        node.features |= {"Dummy"}
        return
    if kind == "thing" and verb.lemma == "have" and verb.one("Ccomp"):  # "rumour has it that"
        node.features |= {"Dummy"}
        return
    controlled = False  # in "Tom asked Bob to help him", the helper is not the subject
    while not (verb.is_verb and verb.one("Tsub")) and verb in parents:
        controlled |= verb.is_verb and node.relation != "Poss" and bool(parents[verb].one("Tobj"))
        verb = parents[verb]
    doer = verb.one("Tsub") or node
    if kind == "plural" and node.relation == "Poss" and doer.lemma in words("anyone"):
        node.features |= {"Dummy"}  # "everyone takes their apples"
        return
    subject = (
        None if controlled else seen.get(parents.get(verb, doer) if doer.tag[0] == "W" else doer)
    )
    is_own = node.relation == "Poss" or node.text.lower().endswith(("self", "selves"))
    is_around = parents.get(node, node).lemma in ("about", "around", "behind", "before", "with")
    odds: Salience = {}
    for referent, weight in salience.items():
        # "Tom lost his hat" is likely about Tom, and "Tom saw him" never is.
        binding = (
            (3 if is_own else 0.5 * is_around) if subject and _key(referent) == _key(subject) else 1
        )
        if chance := weight * binding * _FITS[kind].get(referent.kind, 0):
            odds[referent] = chance
    meant, *others = sorted(odds, key=odds.__getitem__, reverse=True) or [Referent("", kind)]
    leads = not others or odds[meant] > _LEAD[kind] * odds[others[0]]
    is_close = bool(others) and odds[meant] < 3 * odds[others[0]]
    is_christened = (
        node.relation == "Tobj"
        and meant.name
        and any(phrase(each) == meant.name for each in verb.all("Oprd"))
    )  # "people call it the Ark"
    if node.has("Quoted") or is_christened or _is_named_later(node, verb, parents):
        node.features |= {"Unclear"}
    elif not odds or (leads and meant.lemmas in (_OPEN, _UNNAMED)):
        # Beside people who have names, a "she" who has none is likely a slip.
        is_stray = any(each.name[:1].isupper() and not each.role for each in salience)
        node.features |= {"Open", *["Stray"] * is_stray, *["Unnamed"] * (meant.lemmas == _UNNAMED)}
    elif leads and meant.name and not node.children and salience[meant] > _NESTED / 2:
        node.referent = meant
        node.features |= {
            *["Guessed"] * bool(others),
            *["Close"] * is_close,
            *["Distant"] * (salience[meant] < 2),
        }
        node.features |= {
            *["Faint"] * (salience[meant] < 1),
            *["Loose"]
            * (_FITS[kind][meant.kind] < 0.7 or (kind, meant.kind) == ("thing", "animal")),
        }
        if parents.get(node, node).lemma == "of" and meant.name.islower() and " " not in meant.name:
            node.referent = replace(meant, name=f"the {meant.name}")  # "two of the chairs"
        if kind == "plural" and not any(map(is_alive, meant.lemmas[-1:])) and meant.name.islower():
            node.features -= {"Person"}
    else:
        node.features |= {"Unclear"}


def _is_named_later(pronoun: Node, verb: Node, parents: dict[Node, Node]) -> bool:
    """`As they came home, the children sang`."""
    subject = parents[verb].one("Tsub") if verb in parents else None
    if not subject or subject.order < pronoun.order:
        return False
    return not subject.has("Pron") and fits(pronoun, subject)


def _is_dummy(verb: Node) -> bool:
    """Whether a verb's `it` stands for nothing, as in `it rained` or `it is hard to say`."""
    if verb.lemma in ("rain", "snow", "seem", "happen", "appear"):
        return True
    if verb.lemma == "turn" and verb.one("Prt") and verb.one("Ccomp"):
        return True
    if verb.lemma not in ("be", "grow", "become", "take", "remain") and not verb.has("Pass"):
        return False
    if any(
        each.has("Person") or each.lemma in words("weather") for each in verb.all("Pred")
    ):  # "it was the butler"
        return True
    parts = [verb, *verb.all("Pred", "Tobj")]
    to_do = any(each.operator.tag == "TO" for each in verb.all("Advcl"))
    return to_do or any(part.has("Time") or part.one("Ccomp", "Xcomp") for part in parts)


def _key(referent: Referent) -> tuple[str, bool]:
    """Mentions are of one thing if they have the same main noun, and the same number."""
    noun = referent.lemmas[-1] if referent.name and referent.lemmas else referent.kind
    return referent.role or noun, referent.kind == "plural"
