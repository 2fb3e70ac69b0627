"""What the testimony of a story comes to, worked out once. It holds nothing of any scene."""

from collections import defaultdict
from collections.abc import Iterator

from offbook.lore.ask.reply import QUOTED, has_verdict
from offbook.lore.deixis import SLOT, answered, asked
from offbook.lore.model import REFUSED, WRITTEN, Line, Lore
from offbook.syntax.grammar import FIRST_PERSON
from offbook.words.tokens import plain_words


class Claims:
    """Sentences go by their numbers here, and claims by what facts call them."""

    def __init__(self, lore: Lore) -> None:
        self._lore = lore
        self.numbers = {sentence.id: number for number, sentence in enumerate(lore.sentences)}
        self.named: dict[str, int] = {}
        self.replies: dict[str, list[int]] = defaultdict(list)  # to each claim or piece of evidence
        self.against: dict[str, list[str]] = defaultdict(list)
        self.lines: dict[int, list[Line]] = defaultdict(list)  # those that players can meet
        self._voiced: dict[str, list[int]] = defaultdict(list)
        for number, sentence in enumerate(lore.sentences):
            testimony = sentence.testimony
            self.named |= {testimony.claim: number} if testimony.claim else {}
            self._voiced[testimony.voice] += [number] if testimony.voice else []
            for what in testimony.answers:
                self.replies[what].append(number)
        for one, other in lore.contradictions:
            self.against[one].append(other)
            self.against[other].append(one)
        for line in (each for each in lore.lines if each.shown):
            self.lines[line.sentence].append(line)

    def name(self, number: int) -> str:
        sentence = self._lore.sentences[number]
        return sentence.testimony.claim or sentence.id

    def is_refusal(self, number: int) -> bool:
        return self._lore.topics[self._lore.sentences[number].topic].kind == REFUSED

    def voice(self, number: int, role: str) -> str:
        """Return the key of someone's own way to say a sentence, if they have one."""
        lore = self._lore
        return lore.sentences[number].testimony.voice if lore.is_own(number, role) else ""

    def told_with(self, number: int, role: str) -> list[int]:
        """Return the other sentences that someone's voice for one of them says too."""
        voice = "" if self.is_refusal(number) else self.voice(number, role)
        return [each for each in self._voiced.get(voice, ()) if each != number]

    def fullest(self, number: int, role: str) -> Line | None:
        """Return the line by which someone tells the most of a sentence.

        There is none if the sentence's own words will do better.
        """
        lines = [x for x in self.lines.get(number, ()) if self.may_ask(x, role)]
        best = max(
            lines,
            key=lambda x: (x.kind == WRITTEN, len(x.gives), not has_verdict(x.full), len(x.full)),
            default=None,
        )
        if not best or best.kind == WRITTEN or best.gives or self.voice(number, role):
            return best
        # Only a line can turn "Mara keeps bees" into "I keep bees".
        is_turned = f"{{{role}|" in best.full and not _is_personal(
            self._lore.sentences[number].text
        )
        return best if is_turned or not self._lore.is_quotable(number, role) else None

    def may_ask(self, line: Line, role: str) -> bool:
        """A written question is worded for those whose sentence it is."""
        return line.kind != WRITTEN or self._lore.is_own(line.sentence, role)

    def overheard(self, line: Line, role: str) -> list[Line]:
        """Return the lines that a bystander can repeat, once someone has answered by this one."""
        number = line.sentence
        if line.kind != WRITTEN and not self.voice(number, role):
            return [line]
        told = () if self.is_refusal(number) else (number, *self.told_with(number, role))
        return [x for each in told for x in self.lines.get(each, ()) if x.kind != WRITTEN]

    def source(self, number: int, role: str) -> str:
        """Return whom someone who knows a sentence had it from.

        What one person alone knew about themselves can have come from nobody else.
        """
        sentence = self._lore.sentences[number]
        knowers = self._lore.topics[sentence.topic].knowers
        if role in knowers or len(knowers) != 1:
            return "" if sentence.testimony.source == role else sentence.testimony.source
        return knowers[0] if _is_personal(sentence.text) else sentence.testimony.source

    def words(self, number: int, line_id: str, role: str, player: str) -> tuple[str, str]:
        """Return the plain words of what someone told by a line, and the id that those go by."""
        sentence = self._lore.sentences[number]
        line = next((x for x in self.lines.get(number, ()) if x.id == line_id), None)
        if line and (line.kind == WRITTEN or not self.voice(number, role)):
            return answered(line.full, role, player), line.id
        return sentence.text, sentence.id + QUOTED

    def ways_to_put(self, number: int, teller: str, to: str, player: str) -> Iterator[str]:
        """Yield lines by which a player might put one person's claim to another."""
        lore = self._lore
        yield from lore.sentences[number].testimony.puts
        lines = (x for x in self.lines.get(number, ()) if not has_verdict(x.full))
        # Only a generated wording can turn "I saw Tom" into "Ann saw you".
        turned = [x.full for x in lines if SLOT.search(x.full)]
        said = asked(max(turned, key=len), to, player) if turned else lore.sentences[number].text
        yield said
        yield f"{'You say' if teller == to else f'{lore.cast[teller]} says'} {said}"


def _is_personal(text: str) -> bool:
    return not FIRST_PERSON.isdisjoint(plain_words(text))
