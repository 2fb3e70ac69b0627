"""Conversations: what players say between any two acts (The Restaurant Game, Figure 8)."""

from collections.abc import Sequence
from functools import partial

from offbook.norms.reasons import percent
from offbook.norms.views.browser import Branch, Junction
from offbook.studio import widgets as w
from offbook.studio.studio import Studio
from offbook.studio.tabs.transcript import speech


class ConversationsTab:
    def __init__(self, studio: Studio, query: dict[str, str]) -> None:
        self.survey = studio.survey
        self.first = self.second = ""  # the acts that are picked
        w.once_ready(studio, studio.survey, self._columns)

    def _columns(self) -> None:
        def state() -> object:
            return self.survey.edition, self.words.value, self.first, self.second

        with w.box("split three"):
            with w.box("pane"):
                with w.box("toolbar"):
                    w.text("After", "title")
                    self.words = w.search("Find an act")
                self.acts = w.Choices(lambda act: self._pick(act, ""))
                w.following(
                    lambda: (self.survey.edition, self.words.value), self._acts, "scroll list"
                )
            for title, draw, look in (
                ("comes", self._branches, "list"),
                ("and between the two, players say", self._said, "padded"),
            ):
                with w.box("pane"):
                    with w.box("toolbar"):
                        w.text(title, "title")
                    w.following(state, draw, f"scroll {look}")

    def _pick(self, first: str, second: str) -> None:
        self.first, self.second = first, second

    def _junctions(self) -> Sequence[Junction]:
        junctions = self.survey.value.browser.junctions if self.survey.value else []
        words = (self.words.value or "").casefold().split()
        names = (" ".join([x.act, *self._objects(x.act)]).casefold() for x in junctions)
        return [
            x for x, name in zip(junctions, names, strict=True) if all(y in name for y in words)
        ]

    def _objects(self, act: str) -> Sequence[str]:
        return self.survey.value.browser.objects.get(act, ()) if self.survey.value else ()

    def _name(self, act: str) -> None:
        with w.box("grow"):
            w.text(act)
            if things := self._objects(act):
                w.text(", ".join(things), "muted small")

    def _picked(self) -> tuple[Junction, Branch] | None:
        if not (junctions := self._junctions()):
            return None
        junction = next((x for x in junctions if x.act == self.first), junctions[0])
        branches = junction.branches
        return junction, next((x for x in branches if x.act == self.second), branches[0])

    def _acts(self) -> None:
        def draw(junction: Junction) -> None:
            with self.acts.item(junction.act):
                self._name(junction.act)
                w.text(f"{junction.times:,}", "number")

        self.acts.current = picked[0].act if (picked := self._picked()) else ""
        w.paged(self._junctions(), draw)

    def _branches(self) -> None:
        if not (picked := self._picked()):
            return
        junction, chosen = picked

        def draw(branch: Branch) -> None:
            share = branch.times / junction.times
            with w.pressable("item", partial(self._pick, junction.act, branch.act)) as item:
                item.classes("current" if branch is chosen else "")
                self._name(branch.act)
                w.meter(share, percent(share))

        w.paged(junction.branches, draw, max(w.PAGE, junction.branches.index(chosen) + 1))

    def _said(self) -> None:
        if not self.survey.value or not (picked := self._picked()):
            w.text("No act has such a name.", "muted")
            return
        browser, branch = self.survey.value.browser, picked[1]
        different = w.count(branch.distinct, "different conversation")
        w.text(f"{different}, the commonest first.", "muted lede")
        if not browser.scored:
            w.text("The story's logs are not here, so each line is an example of its kind.", "lede")
        roles = sorted({browser.rows[n][0] for rows, _ in branch.conversations for n in rows})

        def draw(conversation: tuple[tuple[int, ...], int]) -> None:
            rows, times = conversation
            with w.box("card bar top"):
                with w.box("grow"):
                    w.paged([browser.rows[number] for number in rows], line, 20)
                    if not rows:
                        w.text("Nothing is said.", "muted")
                w.text(f"× {times:,}", "number")

        def line(row: tuple[str, str, bool]) -> None:
            speech(row[0], row[1], roles.index(row[0]))

        w.paged(branch.conversations, draw, 15)
