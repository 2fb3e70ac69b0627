"""Misses: what players typed that nothing understood, to accept as examples."""

from functools import partial

from nicegui import ui

from offbook.authoring.catalogue import Entry, homes_for_misses
from offbook.studio import widgets as w
from offbook.studio.studio import Studio
from offbook.studio.tabs.miss_card import MissCard

_CARDS = 25  # drawn at a time
_ADVICE = (
    "Untick any line that does not belong, say what the rest mean, and accept them. "
    "They become examples in your story, so read them first."
)


def draw(studio: Studio, query: dict[str, str]) -> None:
    playtest = studio.playtest
    games = {game.id for game in playtest.sessions}

    def follow_deletions() -> None:
        playtest.reading.poll()
        now = {game.id for game in playtest.sessions}
        if games - now:
            studio.misses.clear()
        games.clear()
        games.update(now)

    studio.playtest.reading.poll()
    ui.timer(w.TICK, follow_deletions)
    w.once_ready(studio, studio.misses, partial(_Listing, studio))


class _Listing:
    """Cards are added and emptied one by one, and never drawn again."""

    def __init__(self, studio: Studio) -> None:
        self.studio, self.most = studio, _CARDS
        self.cards: list[MissCard] = []
        self.homes: dict[str, Entry] = {}
        self.accepted: set[str] = set()  # which a list that was begun earlier still has
        with w.box("scroll"), w.box("page"):
            w.following(lambda: studio.misses.edition, self._lede)
            self.holder = w.box()
            w.following(lambda: (studio.misses.edition, self.most), self._catch_up)

    def _lede(self) -> None:
        studio = self.studio
        if found := studio.misses.value:
            advice = "In a story folder of your own, you can accept them as examples."
            advice = _ADVICE if studio.source.is_open_folder else advice
            w.text(f"{w.count(len(found), 'group')}, the commonest first. {advice}", "muted lede")
        elif studio.source.log_names() or studio.playtest.games:
            advice = "A rule, an example or lore has an answer to all that players have typed."
            w.empty("hearing", "Every line was understood", advice)
        else:
            advice = "Lines that the story fails to understand gather here once people have played."
            way = "Go to Playtests", lambda: w.go("playtests")
            w.empty("hearing_disabled", "Nobody has played yet", advice, way)

    def _catch_up(self) -> None:
        found, waiting = self.studio.misses.value or [], 0
        self.homes.clear()
        self.homes.update((each.name, each) for each in homes_for_misses(self.studio.story.built))
        missed = {line for miss in found for line in miss.lines}
        for card in self.cards:
            card.drop(card.ticks.keys() - missed)
        self.cards = [card for card in self.cards if card.ticks]
        holders = {line: card for card in self.cards for line in card.ticks}
        for miss in found:
            new = [line for line in miss.lines if line not in holders and line not in self.accepted]
            if own := next((holders[line] for line in miss.lines if line in holders), None):
                own.offer(miss, new)
            elif new and len(self.cards) < self.most:
                with self.holder:
                    card = MissCard(self.studio, miss, self.homes, self.accepted)
                card.drop(self.accepted)
                self.cards.append(card)
            else:
                waiting += bool(new)
        if waiting:
            w.button(f"Show more of the other {waiting:,}", self._more).classes("more")

    def _more(self) -> None:
        self.most += _CARDS
