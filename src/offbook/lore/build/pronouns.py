"""Resolving the obvious pronouns, and marking the rest as unclear."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from offbook.lore.build.english import PRONOUNS, words
from offbook.lore.build.generator import phrase
from offbook.lore.build.nouns import is_alive
from offbook.lore.build.tree import Node, Referent
from offbook.lore.deixis import PLAYER

_FITS = {
    "male": ("male", "person", "animal"),
    "female": ("female", "person", "animal"),
    "thing": ("thing", "animal"),
    "plural": ("plural",),
}
_LONGEST_NAME = 7
_MENTIONS = ("Tsub", "Tobj", "Tind", "Pobj", "Poss", "Pred", "Conj")


class Context(Struct, frozen=True, array_like=True):
    """What one sentence leaves for the next."""

    referents: tuple[Referent, ...] = ()
    subject: Referent | None = None
    running: bool = False  # it was running prose, not a note by itself
    open_kinds: tuple[str, ...] = ()  # pronouns that the author uses with no antecedent
    earlier: tuple[Referent, ...] = ()  # in running prose, those of the sentence before it


def resolve(root: Node, before: Context, owner: Referent | None, running: bool) -> Context:
    """Give each pronoun a referent or a feature, in place, and return the next context.

    A pronoun is obvious if just one thing in its sentence, or failing that the one before, fits
    it. `Unclear` ones could mean several. `Open` ones follow nothing that they could mean, and
    stay as the author wrote them. `owner` is who "I" is.
    """
    parents = {child: node for node in root.walk() for child in node.children}
    seen: dict[Node, Referent] = {}
    open_kinds = set()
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
                _learn_gender(seen, seen[node], kind)
        elif _introduces(node, parents.get(node, node)):
            seen[node] = referent_of(node)
            node.alias = seen[node].name
    subject = root.one("Tsub")
    referents = tuple(dict.fromkeys(seen.values()))
    return Context(
        referents,
        seen.get(subject) if subject else None,
        running,
        (*sorted(open_kinds),),
        before.referents if running else (),
    )


def _learn_gender(seen: dict[Node, Referent], meant: Referent, kind: str) -> None:
    """Once the cook has been `she`, a later `him` is someone else."""
    if kind in ("male", "female") and meant.kind == "person":
        seen |= {n: replace(r, kind=kind) for n, r in seen.items() if _key(r) == _key(meant)}


def _introduces(node: Node, parent: Node) -> bool:
    if node.relation == "Pred" and not parent.one("Expl"):
        return False  # in "Mara is the innkeeper", the innkeeper is nobody new
    return bool(node.referent) or (
        node.is_noun and node.relation in _MENTIONS and not node.has("Time")
    )


def referent_of(noun: Node) -> Referent:
    """Return a noun phrase as later sentences would name it: `the miller` for `a miller`."""
    tokens = tuple(sorted({label[1:] for n in noun.walk() for label, _ in n.marks if "#" in label}))
    if known := noun.referent:
        if not noun.one("Conj"):
            return Referent(known.name, known.kind, known.role, known.lemmas, known.tokens + tokens)
        return Referent("", "plural")
    core = definite(noun.without("Relcl", "Acl", "Appos", "Punct", "Advmod", "Case"))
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
    bare = not core.one("Det", "Poss") and not noun.has("Name", "Plur") and noun.has("Person")
    nameless = (
        nameless or bare or any(n.lemma in words("vague") or n.is_verb for n in core.children)
    )
    name = "" if nameless or len(core.in_order()) > _LONGEST_NAME else phrase(core)
    return Referent(name, "plural" if kind == "plur" else kind, "", lemmas, tokens)


def definite(noun: Node) -> Node:
    """Return a noun phrase with `the` for `a`."""
    article = noun.one("Det")
    if article and article.lemma in ("a", "an", "this", "these") and not noun.one("Predet"):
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
    controlled = False  # in "Tom asked Bob to help him", the helper is not the subject
    while not (verb.is_verb and verb.one("Tsub")) and verb in parents:
        controlled |= verb.is_verb and node.relation != "Poss" and bool(parents[verb].one("Tobj"))
        verb = parents[verb]
    near, far = _fitting(node, kind, None if controlled else verb.one("Tsub"), seen, before)
    meant = None if node.has("Quoted") or node.children else _obvious(node, kind, near, far, before)
    if meant and not (before.running and (_only_owns(meant, seen) or _is_either(meant, parents))):
        node.referent = meant
        node.features -= {"Person"} if kind == "plural" and not _is_alive(meant) else set()
    elif (
        near
        or far
        or node.has("Quoted")
        or _is_named_later(node, verb, parents)
        or (before.running and kind not in before.open_kinds)
    ):
        node.features |= {"Unclear"}
    else:
        node.features |= {"Open"}


def _only_owns(meant: Referent, seen: dict[Node, Referent]) -> bool:
    """After `the king's son`, the son has been missed if the king is all that fits."""
    mentions = [noun for noun, referent in seen.items() if _key(referent) == _key(meant)]
    return bool(mentions) and all(n.relation == "Poss" and not n.has("Pron") for n in mentions)


def _is_either(meant: Referent, sentence: Iterable[Node]) -> bool:
    """Someone of unknown gender could be the `he` of a sentence or its `she`."""
    kinds = {PRONOUNS[node.text.lower()].kind for node in sentence if node.has("Pron")}
    return meant.kind in ("person", "animal") and kinds >= {"male", "female"}


def _is_named_later(pronoun: Node, verb: Node, parents: dict[Node, Node]) -> bool:
    """`As they came home, the children sang`."""
    subject = parents[verb].one("Tsub") if verb in parents else None
    return bool(subject and not subject.has("Pron") and fits(pronoun, subject))


def _fitting(
    node: Node, kind: str, subject: Node | None, seen: dict[Node, Referent], before: Context
) -> tuple[list[Referent], list[Referent]]:
    """Return what a pronoun could mean in its own sentence, and in the one before."""
    near, far = (
        _distinct([referent for referent in found if referent.kind in _FITS[kind]])
        for found in (seen.values(), before.referents)
    )
    own = seen[subject] if subject and subject in seen and fits(node, subject) else None
    if own and node.text.lower().endswith(("self", "selves")):
        return [own], []
    if node.relation == "Poss":
        others = [referent for referent in far if not own or _key(referent) != _key(own)]
        rival = any(r.kind == kind or (before.running and r.kind == "person") for r in others)
        return near, [] if len(near) == 1 and (near[0].kind == kind or (own and not rival)) else far
    if own:  # "Tom saw him" is never about Tom
        near, far = ([r for r in found if _key(r) != _key(own)] for found in (near, far))
    # A note is about one thing at a time, so its "it" looks no further than its own sentence.
    return near, [] if near and kind in ("thing", "plural") and not before.running else far


def _obvious(
    node: Node, kind: str, near: list[Referent], far: list[Referent], before: Context
) -> Referent | None:
    candidates = _distinct(near + far)
    exact = [referent for referent in candidates if referent.kind == kind]
    # "Mara keeps goats. She …" goes on about its subject, if nothing else is of the same kind.
    if node.relation == "Tsub" and not near and exact == [before.subject]:
        candidates = exact
    if (
        not before.running
        and kind != "thing"
        and (people := [r for r in candidates if r.kind != "animal"])
    ):
        candidates = people  # only in tales is an animal as likely to be "he"
    if len(candidates) != 1 or not (meant := candidates[0]).name:
        return None
    salient = before.subject is not None and _key(before.subject) == _key(meant)
    if not near and not (salient and meant.kind == kind) and _has_rival(meant, kind, before):
        return None
    if kind == "plural" and before.running:  # "they" is as often two people named apart
        return meant if salient and _is_alive(meant) and node.relation in ("Tsub", "Poss") else None
    # Prose often goes on about what the last sentence did not name, so a bystander is not obvious.
    return meant if near or salient or (exact and kind != "thing") or not before.running else None


def _has_rival(meant: Referent, kind: str, before: Context) -> bool:
    """A tale's `she` may pass over a cook of whom we know nothing, back to the princess."""
    others = (r for r in before.earlier if _key(r) != _key(meant) and r.kind in _FITS[kind])
    return kind in ("male", "female") and any(r.kind in (kind, meant.kind) for r in others)


def _is_alive(referent: Referent) -> bool:
    return any(map(is_alive, referent.lemmas[-1:]))


def _is_dummy(verb: Node) -> bool:
    """Whether a verb's `it` stands for nothing, as in `it rained` or `it is hard to say`."""
    if verb.lemma in ("rain", "snow", "seem", "happen", "appear"):
        return True
    if verb.lemma not in ("be", "grow", "become", "take") and not verb.has("Pass"):
        return False
    parts = [verb, *verb.all("Pred", "Tobj")]
    return any(part.has("Time") or part.one("Ccomp", "Xcomp") for part in parts)


def _key(referent: Referent) -> str:
    return referent.role or (referent.lemmas[-1] if referent.name and referent.lemmas else "")


def _distinct(referents: list[Referent]) -> list[Referent]:
    return list({_key(referent): referent for referent in reversed(referents)}.values())
