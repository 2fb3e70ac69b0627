"""How a noun phrase is named outside its own sentence."""

from offbook.lore.build.english import words
from offbook.lore.build.generator import phrase
from offbook.lore.build.tree import KINDS, Node, Referent

_LONGEST_NAME = 7


def referent_of(noun: Node) -> Referent:
    """Return a noun phrase as later sentences would name it: `the miller` for `a miller`."""
    tokens = tuple(sorted({label[1:] for n in noun.walk() for label, _ in n.marks if "#" in label}))
    if known := noun.referent:
        if not noun.one("Conj"):
            return Referent(known.name, known.kind, known.role, known.lemmas, known.tokens + tokens)
        return Referent("", "plural")
    if (proper := name_of(noun)) and not noun.one("Conj"):
        own, called = referent_of(noun.without("Appos", "Acl")), referent_of(proper)
        lemmas = (*called.lemmas, *own.lemmas[-1:])
        return called if called.role else Referent(called.name, own.kind, "", lemmas, tokens)
    core = definite(noun.without("Relcl", "Acl", "Appos", "Punct", "Advmod", "Case"))
    core.children = [c for c in core.children if c.relation != "Prep" or c.lemma == "of"]
    kinds = ("Plur", "Male", "Female", "Person", "Animal", "Group")
    kind = next(
        (k.lower() for k in kinds if noun.has(k)), "person" if noun.has("Unknown") else "thing"
    )
    if kind == "person" and noun.has("Name") and not noun.has("Listed"):
        kind = "name"  # nothing in the story says what it names
    nameless = noun.lemma in words("vague") or any(
        n.has("Pron", "Negative", "Quoted")
        or n.referent
        or n.tag[:1] == "W"
        or n.lemma in ("every", "any", "each")
        for n in core.walk()
    )
    lemmas = (*(n.lemma for n in core.in_order() if n.is_content and n is not core), core.lemma)
    bare = not core.one("Det", "Poss") and not noun.has("Name", "Plur") and noun.has("Person")
    nameless = (
        nameless or bare or any(n.lemma in words("vague") or n.is_verb for n in core.children)
    )
    name = "" if nameless or len(core.in_order()) > _LONGEST_NAME else phrase(core)
    return Referent(name, "plural" if kind == "plur" else kind, "", lemmas, tokens)


def name_of(noun: Node) -> Node | None:
    """Return the name in `a scavenger named Pike` or `their chief, Dunstan Crake`."""
    calling = [each for each in noun.all("Acl") if each.lemma in ("name", "call")]
    names = [*noun.all("Appos"), *(name for each in calling for name in each.all("Oprd"))]
    if noun.has("Name", "Pron", "Plur") or not names or not names[0].has("Name"):
        return None
    if names[0].has("Bracketed") or names[0].one("Conj") or noun.one("Prep"):
        return None
    name = names[0].without("Punct", "Relcl", "Acl", "Appos")
    kinds = noun.features & KINDS
    return name.but(features=name.features - KINDS - {"Aside", "SetOff"} | kinds)


def indefinite(noun: Node) -> Node:
    """Undo `definite`, for an answer: it is the first that the player hears of the thing."""
    for article in noun.all("Det"):
        if article.has("A", "An"):
            return noun.swapped(article, article.but(text="an" if article.has("An") else "a"))
    return noun


def definite(noun: Node) -> Node:
    """Return a noun phrase with `the` for `a`."""
    article = noun.one("Det")
    if article and article.lemma in ("a", "an", "this", "these") and not noun.one("Predet"):
        return noun.swapped(
            article, article.but(text="the", lemma="the").marked(article.text.title())
        )
    return noun.but()
