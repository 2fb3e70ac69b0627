"""Dialogue libraries (§5.2): the dialogue instances that followed one action."""

from msgspec import Struct

from offbook.arrays import Ints
from offbook.collective.matching import Utterances
from offbook.events import Command

ANYWHERE = Command("", "*")  # the context of the library that holds every dialogue


def widening(context: Command) -> list[Command]:
    """Return the contexts to look in, narrowest first: this action, its verb, any action."""
    wider = [Command(context.role, context.verb, "*")] if context.verb else []
    return [context, *wider, ANYWHERE]


class DialogueLibrary(Struct, frozen=True, array_like=True):
    """Arrays have one value for each utterance, with an instance's utterances side by side."""

    context: Command
    steps: Ints
    depth: Ints  # how many utterances of its instance come before it
    rows: Ints  # which distinct utterance it is, counting through `by_role` in order
    by_role: dict[str, Utterances]

    def first_row(self, role: str | None) -> int:
        """Return where a role's distinct utterances start in `rows`; for None, where all end."""
        first = 0
        for other, utterances in self.by_role.items():
            if other == role:
                break
            first += len(utterances)
        return first
