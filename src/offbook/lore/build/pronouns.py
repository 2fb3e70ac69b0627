"""Resolving the obvious pronouns, and marking the rest as unclear."""

from msgspec import Struct

from offbook.lore.build.english import PRONOUNS, noun_class, words
from offbook.lore.build.generator import phrase
from offbook.lore.build.tree import Node, Referent
from offbook.lore.deixis import PLAYER

_FITS = {
    "male": ("male", "person", "animal"),
    "female": ("female", "person", "animal"),
    "thing": ("thing", "animal"),
    "plural": ("plural",),
}
_MENTIONS = ("Tsub", "Tobj", "Tind", "Pobj", "Poss", "Pred", "Conj")


class Context(Struct, frozen=True, array_like=True):
    """What one sentence leaves for the next."""

    referents: tuple[Referent, ...] = ()
    subject: Referent | None = None
    running: bool = False  # it was part of a longer paragraph
    open_kinds: tuple[str, ...] = ()  # pronouns that the author uses with no antecedent


def resolve(root: Node, before: Context, owner: Referent | None, running: bool) -> Context:
    """Give each pronoun a referent or a feature, in place, and return the next context.

    A pronoun is obvious if just one thing in its sentence, or failing that the one before, fits
    it. `Unclear` ones could mean several. `Open` ones follow nothing that they could mean, and
    stay as the author wrote them. `owner` is who "I" is.
    """
    parents = {child: node for node in root.walk() for child in node.children}
    seen: dict[Node, Referent] = {}
    open_kinds = set(before.open_kinds)
    for node in root.in_order():
        if node.has("Pron") and not node.referent:
            kind = PRONOUNS[node.text.lower()].kind
            if kind not in _FITS:
                _resolve_speaker(node, kind, owner, parents)
                continue
            _resolve_third(node, kind, seen, before, parents)
            if node.has("Open"):
                open_kinds.add(kind)
            elif not node.has("Dummy"):
                seen[node] = node.referent or Referent("", kind)
        elif node.referent or (
            node.is_noun and node.relation in _MENTIONS and not node.has("Time")
        ):
            # In "Mara is the innkeeper", the innkeeper is nobody new.
            if node.relation != "Pred" or parents[node].one("Expl"):
                seen[node] = referent_of(node)
    subject = root.one("Tsub")
    referents = tuple(dict.fromkeys(seen.values()))
    return Context(
        referents, seen.get(subject) if subject else None, running, (*sorted(open_kinds),)
    )


def referent_of(noun: Node) -> Referent:
    """Return a noun phrase as a later sentence would name it: `an old miller` is `the old miller`."""
    tokens = tuple(sorted({label[1:] for n in noun.walk() for label, _ in n.marks if "#" in label}))
    if known := noun.referent:
        if not noun.one("Conj"):
            return Referent(known.name, known.kind, known.role, known.lemmas, known.tokens + tokens)
        return Referent("", "plural")
    core = definite(noun.without("Relcl", "Acl", "Appos", "Punct", "Advmod"))
    core.children = [c for c in core.children if c.relation != "Prep" or c.lemma == "of"]
    kinds = ("Plur", "Male", "Female", "Person", "Animal")
    kind = next(
        (k.lower() for k in kinds if noun.has(k)), "person" if noun.has("Unknown") else "thing"
    )
    nameless = noun.lemma in words("vague") or any(
        n.has("Pron", "Negative", "Quoted") or n.referent or n.lemma in ("every", "any", "each")
        for n in core.walk()
    )
    lemmas = tuple(node.lemma for node in core.in_order() if node.is_content)
    name = "" if nameless else phrase(core)
    return Referent(name, "plural" if kind == "plur" else kind, "", lemmas, tokens)


def definite(noun: Node) -> Node:
    """Return a noun phrase with `the` for `a`."""
    article = noun.one("Det")
    if article and article.lemma in ("a", "an") and not noun.one("Predet"):
        return noun.swapped(article, article.but(text="the", lemma="the"))
    return noun.but()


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
    node: Node, kind: str, seen: dict[Node, Referent], before: Context, parents: dict[Node, Node]
) -> None:
    verb = parents.get(node, node)
    if kind == "thing" and node.relation == "Tsub" and _is_dummy(verb):
        node.features |= {"Dummy"}
        return
    while not verb.is_verb and verb in parents:
        verb = parents[verb]
    while not verb.one("Tsub") and verb in parents:
        verb = parents[verb]
    subject = verb.one("Tsub")
    reflexive = node.text.lower().endswith(("self", "selves"))
    near = [referent for referent in seen.values() if referent.kind in _FITS[kind]]
    far = [referent for referent in before.referents if referent.kind in _FITS[kind]]
    if subject and subject in seen and fits(node, subject):
        if reflexive or (node.relation == "Poss" and len(_distinct(near)) == 1):
            near, far = [seen[subject]], []
        elif node.relation != "Poss":  # "Tom saw him" is never about Tom
            other = _key(seen[subject])
            near, far = ([r for r in found if _key(r) != other] for found in (near, far))
    candidates = _distinct(near + far)
    # "Mara keeps goats. She …" goes on about its subject, if nothing else is of the same kind.
    exact = [referent for referent in candidates if referent.kind == kind]
    if node.relation == "Tsub" and not near and exact == [before.subject] and kind != "plural":
        candidates = exact
    if len(candidates) == 1 and candidates[0].name and not node.has("Quoted"):
        node.referent = candidates[0]
        if kind == "plural" and "person" not in map(_broad_class, candidates[0].lemmas):
            node.features -= {"Person"}
    elif candidates or node.has("Quoted") or (before.running and kind not in before.open_kinds):
        node.features |= {"Unclear"}
    else:
        node.features |= {"Open"}


def _broad_class(lemma: str) -> str:
    return "person" if noun_class(lemma) in ("male", "female") else noun_class(lemma)


def _is_dummy(verb: Node) -> bool:
    """Whether a verb's `it` stands for nothing, as in `it rained` or `it is hard to say`."""
    if verb.lemma in ("rain", "snow", "seem", "happen", "appear"):
        return True
    predicate = verb.one("Pred")
    clauses = ("Ccomp", "Xcomp")
    return (
        verb.lemma in ("be", "grow", "become", "take")
        and bool(
            verb.one(*clauses) or (predicate and (predicate.has("Time") or predicate.one(*clauses)))
        )
        or bool(verb.has("Pass") and verb.one("Ccomp"))
    )


def _key(referent: Referent) -> str:
    return referent.role or (referent.lemmas[-1] if referent.name and referent.lemmas else "")


def _distinct(referents: list[Referent]) -> list[Referent]:
    return list({_key(referent): referent for referent in reversed(referents)}.values())
