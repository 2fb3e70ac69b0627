"""Play: the scene, its menu, and beside them the world and why each turn went as it did."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from nicegui import ui

from offbook.authoring.screenplay import screenplay
from offbook.authoring.sitting import Sitting
from offbook.studio import widgets as w
from offbook.studio.rehearsal import Exchange
from offbook.studio.studio import Studio
from offbook.studio.tabs import claims, why, world
from offbook.studio.tabs.transcript import speech

_SHOWN = 60  # of the last turns


class PlayTab:
    def __init__(self, studio: Studio, query: dict[str, str]) -> None:
        self.studio, self.rehearsal = studio, studio.rehearsal
        self.picked: Exchange | None = None  # the turn that is explained, if not the last
        self.seed, self.reseeded = self.rehearsal.seed, 0  # and how often another page set it
        self.drawn: list[tuple[Exchange, ui.element]] = []
        with w.box("split play"):
            with w.box("pane"):
                with w.box("toolbar"):
                    self.looks = [w.following(self._casting, self._settings)]
                    self.looks += [w.following(self._edition, self._actions)]
                # A reversed column keeps to its end as turns are added.
                with w.box("scroll stage"):
                    self.script = w.box("script")
                with w.box("prompt"):
                    self.looks += [w.following(self._edition, self._offers, "offers")]
                    self._entry()
            with w.box("pane side"):
                with w.box("toolbar"):
                    self.side = w.toggle(["Why", "World", "Claims"]).on_value_change(self._look)
                self.looks += [w.following(self._side_state, self._side, "scroll padded")]

    @property
    def sitting(self) -> Sitting:
        story = self.studio.building.value
        sitting = (
            self.rehearsal.follow(story, self.studio.texts) if story else self.rehearsal.sitting
        )
        assert sitting
        return sitting

    def _edition(self) -> object:
        return self.sitting, self.rehearsal.edition

    def _side_state(self) -> object:
        return self._edition(), self.side.value, id(self.picked)

    def _look(self) -> None:
        for look in self.looks:
            look()

    def _do(self, action: Callable[[], object]) -> None:
        with w.reporting():
            action()
            self.picked = None
        self._look()

    def _play(self, line: str) -> None:
        self._do(lambda: self.rehearsal.play(self.sitting, line))

    def _restart(self, role: str | None, seed: float | None) -> None:
        self.seed = int(seed or 0)
        self.rehearsal.role, self.rehearsal.seed = role, self.seed
        self._do(lambda: self.rehearsal.restart(self.sitting.story))

    def _casting(self) -> tuple[str, dict[str, str], object]:
        """Drawing a field again would take the focus, so a seed typed here changes nothing."""
        story, player, seed = self.sitting.story, self.sitting.scene.player, self.rehearsal.seed
        if seed != self.seed:
            self.seed, self.reseeded = seed, self.reseeded + 1
        names = {each: story.cast.name(each) for each in (player, *story.roles)}
        return player, names, self.reseeded

    def _settings(self) -> None:
        player, names, _ = self._casting()
        w.text("You play", "muted")
        roles = ui.select(names, value=player).props("dense outlined options-dense aria-label=Role")
        roles.on_value_change(lambda: self._restart(roles.value, self.seed))
        w.text("Seed", "muted")
        number = ui.number(value=self.seed, precision=0).props("dense outlined aria-label=Seed")
        number.classes("seed").props("debounce=600")
        number.on_value_change(lambda: self._restart(self.rehearsal.role, number.value))
        ui.space()

    def _actions(self) -> None:
        sitting, role, seed = self.sitting, self.rehearsal.role, self.rehearsal.seed
        has_played = self.rehearsal.has_played
        undo = partial(self._do, lambda: self.rehearsal.undo(sitting))
        w.button("Undo", undo, "undo").classes("repeats").set_enabled(has_played)
        w.button("Restart", lambda: self._restart(role, seed), "replay")
        if self.studio.source.is_open_folder:
            w.button("Keep as a test", self._keep, "bookmark_add").set_enabled(has_played)

    async def _keep(self) -> None:
        async def keep(name: str) -> None:
            self.studio.source.folder()
            ui.notify(f"Kept as tests/{self.sitting.keep(name).name}.")

        advice = "`offbook test` then replays this scene, and tells you if an edit changes it."
        await w.ask("Keep as a test", advice, "Keep", keep, name="")

    def _begin(self, line: str) -> None:
        self.entry.value = line
        self.entry.run_method("focus")

    def _entry(self) -> None:
        def send(line: str) -> None:
            def play() -> None:
                self.rehearsal.play(self.sitting, line)
                self._begin("")  # only now, so that a line with a mistake stays to be mended

            self._do(play)

        with w.box("bar"):
            self.entry = entry = w.field("Say something, or /verb Object").classes("grow")
            entry.props("autofocus").value = self.rehearsal.unsaid
            entry.on_value_change(lambda: setattr(self.rehearsal, "unsaid", entry.value or ""))
            # The line comes with the key, so that quick typing is never cut short.
            take = "(event) => event.isComposing || emit(event.target.value)"
            entry.on("keydown.enter", lambda event: send(event.args), js_handler=take)
            w.button("Say", lambda: send(entry.value or ""), main=True)
            w.button("Wait", lambda: self._play(""), "hourglass_empty").classes("repeats")

    def _offers(self) -> None:
        self._catch_up()
        story, scene, turn = self.sitting.story, self.sitting.scene, self.sitting.turn
        several = len({item.to for item in turn.menu} - {""}) > 1
        for number, item in enumerate(turn.menu, 1):
            with w.pressable(f"choice {item.bin}", partial(self._play, str(number))):
                w.text(number, "number")
                to = f"{story.cast.name(item.to)}: " if item.to and several else ""
                w.text(to + item.text, "grow")
                w.text(item.bin, "chip")
        if scene.ended:
            w.text("The scene has ended. Undo a turn, or restart.", "muted")
        else:
            world.moves(story, scene, self._play, self._begin)

    def _catch_up(self) -> None:
        """Add and remove turns one by one, so that the rest keep their place."""
        wanted = self.rehearsal.exchanges[-_SHOWN:]
        kept = {id(each) for each in wanted}
        if not any(each is wanted[0] for each, _ in self.drawn):
            kept.clear()  # a restart, or an undo that brings an early turn back into view
        for exchange, element in self.drawn:
            if id(exchange) not in kept:
                element.delete()
        self.drawn = [pair for pair in self.drawn if id(pair[0]) in kept]
        with self.script:
            self.drawn += [(each, self._exchange(each)) for each in wanted[len(self.drawn) :]]

    def _exchange(self, exchange: Exchange) -> ui.element:
        story, player = self.sitting.story, self.sitting.scene.player
        with w.box("turn").on("click", partial(self._pick, exchange), []) as drawn:
            if exchange.aside:
                lost = "".join(f" Since then, {loss}." for loss in exchange.turn.gone)
                w.text(exchange.aside + lost, "divider")
                return drawn
            if exchange.said is not None:
                speech(story.cast.name(player), exchange.said, -1)
            for shown in screenplay(story, player, replace(exchange.turn, menu=[])):
                if shown.kind == "line":
                    tint = -1 if shown.role not in story.roles else story.roles.index(shown.role)
                    speech(shown.label[:-2], shown.text, -1 if shown.role == player else tint)
                else:
                    w.text(shown.text.strip().removeprefix("* "), shown.kind)
            if not drawn.default_slot.children:
                is_first = exchange is self.rehearsal.exchanges[0]
                opening = story.settings.description or "The scene is yours. Say something."
                w.text(opening if is_first else "Time passes.", "narration")
        return drawn

    def _pick(self, exchange: Exchange) -> None:
        self.picked, self.side.value = exchange, "Why"
        self._look()

    def _side(self) -> None:
        turns = [each for each in self.rehearsal.exchanges if not each.aside]
        shown = self.picked or turns[-1]
        for exchange, element in self.drawn:
            element.classes(replace="turn" + " picked" * (exchange is shown))
        if self.side.value == "Why":
            why.draw(self.studio, shown)
        elif self.side.value == "Claims":
            claims.draw(self.sitting.scene)
        else:
            world.draw(self.sitting.story, self.sitting.scene)
