"""Built lore: plain data that a story file holds and `LoreRuntime` plays."""

from msgspec import Struct

from offbook.errors import Diagnostic, Place
from offbook.facts.language import ALWAYS, Condition, Effect
from offbook.lore.testimony import NO_TESTIMONY, PROMPTS, Lie, Testimony, Written, filled

NARRATOR = "narrator"  # who knows a lore file that has no cast
OPENER = "opener"  # the kind of a general question that a whole sentence answers
WRITTEN = "written"  # and of one that the author wrote
LIE, REFUSED = "lie", "refused"  # the kinds of topic that are told in place of another
KEPT = 200_000  # texts, of which a build keeps what it worked out for the next


class Member(Struct, frozen=True):
    """One of the cast, as offbook.toml gives them."""

    name: str = ""
    gender: str = ""


class Rule(Struct, frozen=True, omit_defaults=True):
    """When something can happen, and what follows the first time that it does."""

    needs: tuple[str, ...] = ()  # tokens that the player must hold
    when: Condition = ALWAYS
    gives: tuple[str, ...] = ()
    then: tuple[Effect, ...] = ()
    source: Place | None = None
    gates: tuple[Place, ...] = ()  # where each part of `when` is written, if not at `source`


class Topic(Struct, frozen=True, omit_defaults=True):
    """What stands under one heading: the unit that characters know, learn and forget."""

    id: str
    knowers: tuple[str, ...]  # at the start
    rule: Rule
    within: str = ""  # the topic that it is a part of, if a lie or a refusal has split that
    kind: str = ""

    @property
    def name(self) -> str:
        """What `knows` and `told` call it."""
        return self.within or self.id


class Sentence(Struct, frozen=True, array_like=True, gc=False):
    id: str
    topic: int
    file: str
    line: int
    text: str
    open_pronouns: tuple[str, ...] = ()  # those that follow nothing they could mean
    hints: tuple[str, ...] = ()  # as of a `Line`
    written: Testimony | None = None

    @property
    def testimony(self) -> Testimony:
        return self.written or NO_TESTIMONY

    @property
    def place(self) -> Place:
        return Place(self.file, self.line, source=self.text)


class Line(Struct, frozen=True, array_like=True, gc=False):
    """An interaction candidate. Its three texts are wordings: see `offbook.lore.deixis`."""

    id: str
    sentence: int
    pattern: str
    kind: str
    question: str
    answer: str
    full: str
    needs: tuple[str, ...]  # the question's tokens
    gives: tuple[str, ...]  # the answer's tokens
    about: tuple[str, ...]  # the question's lemmas
    tells: tuple[str, ...]  # the answer's lemmas
    covers: int  # one bit for each word of the sentence that the pair says
    news: int  # and for each that only its answer says
    doubts: tuple[str, ...] = ()
    decision: str = ""  # the author's: "approved", "reworded" or "banned"
    hints: tuple[str, ...] = ()  # other tokens that it gives away, which must not be locked
    chance: float = 1.0  # that it is a good pair, by the ranker

    @property
    def doubtful(self) -> bool:
        return bool(self.doubts) and self.decision not in ("approved", "reworded")

    @property
    def shown(self) -> bool:
        """Whether players can ever meet it."""
        return not self.doubtful and self.decision != "banned"


class Location(Struct, frozen=True):
    name: str
    text: str
    people: tuple[str, ...]
    rule: Rule


class Incident(Struct, frozen=True):
    """An event. The player can bring it about if it has a label; the game always can."""

    label: str
    text: str
    at: str
    once: bool
    rule: Rule


class Ending(Struct, frozen=True):
    text: str
    rule: Rule


class Manner(Struct, frozen=True):
    """A way of answering in some mood: `say` holds `{short}` or `{full}`."""

    who: tuple[str, ...]
    when: Condition
    say: tuple[str, ...]


class Lore(Struct, frozen=True):
    cast: dict[str, str]  # each role's display name
    topics: tuple[Topic, ...]
    sentences: tuple[Sentence, ...]
    lines: tuple[Line, ...]
    tree_ranks: dict[str, tuple[float, ...]]  # for each role, one number a line
    tokens: dict[str, Rule] = {}  # the dependency graph
    token_words: dict[str, tuple[str, ...]] = {}  # as the author marked them
    places: dict[str, Location] = {}
    events: dict[str, Incident] = {}
    endings: dict[str, Ending] = {}
    manners: tuple[Manner, ...] = ()
    opening: str = ""
    start: str = ""
    setup: tuple[Effect, ...] = ()
    full_answers: bool = False
    warnings: tuple[Diagnostic, ...] = ()  # found while building
    token_heads: dict[str, tuple[str, ...]] = {}  # the nouns that `token_words` shorten to
    names: dict[str, str] = {}  # what each was taken for: a person, a place, a group or a thing
    has_menu: bool = True
    lies: dict[str, Lie] = {}  # by claim
    contradictions: tuple[tuple[str, str], ...] = ()  # of claims and evidence, either way round
    evidence: dict[str, str] = {}  # the tokens that can be put to someone, with their names
    wordings: dict[str, tuple[Written, ...]] = {}  # of what is said, refused and admitted
    prompts: dict[str, str] = {}  # the author's own, in place of the stock ones

    @property
    def has_testimony(self) -> bool:
        """Whether the author wrote more than tags beside any sentence."""
        return any(x.written and x.written != Testimony(x.written.tags) for x in self.sentences)

    def prompt(self, key: str, /, **values: str) -> str:
        return filled(self.prompts.get(key, PROMPTS[key].text), **values)

    def subject(self, sentence: int) -> int:
        """Return the sentence that a question must fit. For a refusal, that is what it hides."""
        hidden = self.sentences[sentence].testimony.withholds
        return sentence if hidden is None else hidden

    def told_by(self, line: Line) -> str:
        """Return all the words that a line may tell. With a voice, that is its whole sentence."""
        sentence = self.sentences[line.sentence]
        whole = f" {sentence.text}" if sentence.testimony.voice else ""
        return f"{line.question} {line.answer} {line.full}{whole}"

    def is_quotable(self, sentence: int, role: str) -> bool:
        """Whether someone may say a sentence in its very words."""
        own = (line for line in self.lines if line.sentence == sentence)
        return self.is_own(sentence, role) and all(x.decision in ("", "approved") for x in own)

    def is_own(self, sentence: int, role: str) -> bool:
        """Whether someone knew a sentence from the start, so that its voice is theirs."""
        return role in self.topics[self.sentences[sentence].topic].knowers

    @property
    def lockable(self) -> set[str]:
        """The tokens that wait for something."""
        return {name for name, rule in self.tokens.items() if rule.needs or rule.when != ALWAYS}

    def gating(self, line: Line) -> tuple[int, tuple[str, ...], tuple[str, ...], tuple[str, ...]]:
        """Return all that decides whether a line is open: its topic and its tokens."""
        return self.sentences[line.sentence].topic, line.needs, line.gives, line.hints

    @property
    def pairs_per_sentence(self) -> float:
        """The paper's measure of authoring: pairs on offer for each sentence written."""
        return sum(line.shown for line in self.lines) / max(len(self.sentences), 1)
