"""Sessions: the story's logs by typicality, each in full, to read and to rate."""

from functools import partial

from nicegui import ui

from offbook.lore.build.lock import digest
from offbook.norms.views.browser import Transcript
from offbook.studio import widgets as w
from offbook.studio.studio import Studio
from offbook.studio.tabs import transcript
from offbook.words.privacy import alias_of

_ORDERS = ["Oddest", "Most typical", "Unrated"]


def draw(studio: Studio, query: dict[str, str]) -> None:
    if studio.source.log_names():
        w.once_ready(studio, studio.survey, partial(_Sessions, studio, query))
    else:
        advice = "A built story keeps what it learned, but no logs. Open the folder that has them."
        w.empty("sort", "There are no sessions to show", advice)


class _Sessions:
    def __init__(self, studio: Studio, query: dict[str, str]) -> None:
        self.studio, self.survey = studio, studio.survey
        listed = self.survey.value.browser.sessions if self.survey.value else ()
        ids = {alias_of(each.id): each.id for each in listed}  # as `why` may have it
        self.choices = w.Choices(self._bookmark, ids.get(asked := query.get("session", ""), asked))
        self.source = (
            self.choices.current,
            int(n) if (n := query.get("row", "")).isdecimal() else -1,
        )
        with w.box("split left"):
            with w.box("pane"):
                with w.box("toolbar stacked"):
                    self.order = w.toggle(_ORDERS).props("spread")
                    self.words = w.search("Find an id, a reason or words said")
                    self.order.value = (
                        order if (order := query.get("order")) in _ORDERS else _ORDERS[0]
                    )
                    self.words.value = query.get("find", "")
                    for control in (self.order, self.words):
                        control.on_value_change(lambda: self._bookmark(self.choices.current))
                w.following(self._state, self._list, "scroll list")
            w.following(lambda: (self.survey.edition, self.choices.current), self._session, "pane")

    def _bookmark(self, session: str) -> None:
        w.bookmark("sessions", session=session, order=self.order.value, find=self.words.value or "")

    def _state(self) -> object:
        return self.survey.edition, self.order.value, self.words.value

    def _listed(self) -> list[Transcript]:
        if not self.survey.value:
            return []
        browser, wanted = self.survey.value.browser, (self.words.value or "").casefold()
        sessions = browser.sessions
        if wanted:
            said = {n for n, row in enumerate(browser.rows) if wanted in row[1].casefold()}
            sessions = [
                each
                for each in sessions
                if wanted in " ".join([each.id, *each.reasons]).casefold()
                or not said.isdisjoint(each.rows)
            ]
        if self.order.value == "Unrated":
            # In no order of typicality, so that a few ratings cover the whole range.
            rated = transcript.ratings_of(self.studio)
            return sorted((x for x in sessions if x.id not in rated), key=lambda x: digest(x.id))
        return sessions if self.order.value == "Oddest" else sessions[::-1]

    def _list(self) -> None:
        sessions = self._listed()
        flagged = sum(each.off_script for each in sessions)
        w.text(f"{w.count(len(sessions), 'session')}, {flagged:,} off script", "muted small tally")
        if sessions and not self.choices.current:
            self.choices.current = sessions[0].id
        self.choices.paged([each.id for each in sessions], lambda n: self._item(sessions[n]))

    def _item(self, session: Transcript) -> None:
        with self.choices.item(session.id):
            w.text(session.id, "grow")
            transcript.badge(self.studio, session.id)
            w.meter(session.typicality, f"{session.typicality:.2f}", session.off_script)

    def _next(self) -> None:
        ids = [each.id for each in self._listed()]
        at = ids.index(self.choices.current) + 1 if self.choices.current in ids else 0
        self.choices.pick(ids[at % len(ids)] if ids else "")

    def _session(self) -> None:
        survey, id_ = self.survey.value, self.choices.current
        scored = next((x for x in survey.browser.sessions if x.id == id_), None) if survey else None
        if not survey or not scored:
            w.empty("sort", "Pick a session", "It is shown here in full.")
            return
        session = survey.session(id_)
        with w.box("toolbar"):
            w.text(id_, "title")
            transcript.typicality(scored.typicality, scored.off_script)
            ui.space()
            w.button("Lay over the network", lambda: w.go("network", session=id_), "account_tree")
            w.button("Next", self._next, "arrow_downward").classes("repeats")
        with w.box("scroll padded"):
            for reason in scored.reasons:
                w.text(reason, "diagnostic error")
            transcript.rows(session, scored.marks, self.source[1] if id_ == self.source[0] else -1)
            with w.box("bar wrap footnote"):
                transcript.players(self.studio, session)
        with w.box("footer"):
            transcript.rating(self.studio, id_)
