"""Network: what players do and in what order, with the paper's α and β to hand."""

from typing import Any

from nicegui import ui

from offbook.errors import OffbookError
from offbook.norms.graph import Network, View, roles_of
from offbook.norms.reasons import percent
from offbook.studio import studying
from offbook.studio import widgets as w
from offbook.studio.derived import Derived
from offbook.studio.studio import Studio

_ALL = ""


class NetworkTab:
    def __init__(self, studio: Studio, query: dict[str, str]) -> None:
        self.studio, self.laid = studio, query.get("session", "")
        roles, player = roles_of(studio.norms), studio.story.default_role
        self.view = View(player if player in roles else None, tidy=True)
        self.drawing = Derived(self._inputs, self._draw)
        with w.box("split left"):
            with w.box("scroll padded controls"):
                w.text("Role", "heading")
                role = ui.select({_ALL: "All roles", **{each: each for each in roles}})
                role.props("dense outlined options-dense aria-label=Role")
                role.value = self.view.role or _ALL
                role.on_value_change(lambda: self._show(role.value or None))
                self.alpha = self._slider(
                    "alpha", "α", "Leave out sessions less typical than this."
                )
                self.beta = self._slider("beta", "β", "Draw arrows taken in more than this share.")
                self.talk = ui.switch("Kinds of line")
                self.talk.on(
                    "update:model-value",
                    lambda event: self._set(talk=event.args),
                    js_handler="(isOn) => emit(isOn)",  # without the click, which comes with it
                )
                exact = ui.switch("Objects, not clusters")
                exact.on_value_change(lambda: self._set(exact=exact.value))
                self.rare = rare = ui.switch("Rare steps too")
                rare.on_value_change(lambda: self._set(tidy=not rare.value, beta=self.beta.value))
                w.button("Choose α and β for me", self._choose)
                w.following(lambda: self.drawing.edition, self._notes)
            w.following(self.drawing.poll, self._picture, "scroll canvas")

    def _slider(self, name: str, letter: str, advice: str) -> ui.slider:
        with w.box("bar slider-head"):
            w.text(letter, "greek grow")
            figure = w.text(0, "number")
        slider = ui.slider(min=0, max=1, step=0.005, value=0).props(f"dense aria-label={name}")
        # Not on_value_change, which would also take the values chosen here for the author's own.
        slider.on("update:model-value", lambda event: self._set(**{name: event.args}), throttle=0.1)
        slider.on_value_change(lambda: figure.set_text(f"{slider.value:.3g}"))
        w.text(advice, "muted small")
        return slider

    def _set(self, **choices: Any) -> None:
        self.view = self.view._replace(**choices)

    def _show(self, role: str | None) -> None:
        self.rare.value = False
        self._set(role=role, beta=None, talk=None)

    def _choose(self) -> None:
        self.rare.value = False
        self._set(alpha=None, beta=None)

    def _inputs(self) -> object:
        survey = self.studio.survey.poll() if self.laid else 0
        return self.view, self.studio.building.edition, self.laid, survey

    async def _draw(self) -> tuple[Network, str]:
        survey = self.studio.survey.value
        laid = [survey.session(self.laid)] if survey and self.laid in survey.packed else []
        try:
            return await self.studio.quick.run(studying.picture, self.studio.norms, self.view, laid)
        except OffbookError as error:
            if error.code != "graph-too-large":
                raise
            raise OffbookError(error.code, error.diagnostic.cause, "Raise β.") from None

    def _picture(self) -> None:
        if self.drawing.fault:
            w.diagnostic(self.drawing.fault)
        elif not self.drawing.value:
            w.waiting(lambda: "Drawing")
        else:
            network, image = self.drawing.value
            w.picture(image, "The plan network")
            for name in ("alpha", "beta", "talk"):
                if getattr(self.view, name) is None:
                    getattr(self, name).value = getattr(network.view, name)

    def _notes(self) -> None:
        if self.laid:
            w.text("Laid over it", "heading")
            with w.box("bar"):
                w.text(self.laid, "chip blue")
                w.icon_button("close", "Take it off", lambda: w.go("network"))
        if not (norms := self.studio.story.built.norms):
            return
        if clusters := [each for each in norms.repertoire.clusters if len(each.objects) > 1]:
            with ui.element("details"):
                with ui.element("summary"):
                    w.text("What is in each cluster", "muted small")
                for cluster in clusters:
                    w.text(cluster.name, "strong small")
                    w.text(", ".join(cluster.objects), "muted small")
        w.text("Milestones, in their usual order", "heading")
        for rule in norms.structure.milestones:
            with w.box("entry tight"):
                w.text(norms.repertoire.steps[rule.step], "grow")
                w.text(percent(rule.share), "number")
        if not norms.structure.milestones:
            w.text("No one step is taken in nearly every session.", "muted")
