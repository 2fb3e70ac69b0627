"""Misses: what players typed that nothing understood, to accept as examples."""

from functools import partial

from offbook.authoring.teaching import accept_misses
from offbook.hearing.teach.misses import Miss
from offbook.studio import widgets as w
from offbook.studio.studio import Studio


def draw(studio: Studio, query: dict[str, str]) -> None:
    def listing() -> None:
        w.following(lambda: studio.misses.value, partial(_listing, studio), "scroll")

    studio.playtest.reading.poll()
    w.once_ready(studio, studio.misses, listing)


def _listing(studio: Studio) -> None:
    if found := studio.misses.value:
        with w.box("page"):
            advice = "Accepting adds the lines shown to examples.csv, so read them first."
            if not studio.source.is_open_folder:
                advice = "In a story folder of your own, you can accept them as examples."
            w.text(f"{w.count(len(found), 'group')}, the commonest first. {advice}", "muted lede")
            w.paged(found, partial(_group, studio), 25)
    elif studio.source.log_names() or studio.playtest.games:
        advice = "A rule, an example or lore has an answer to all that players have typed so far."
        w.empty("hearing", "Every line was understood", advice)
    else:
        advice = "Lines that the story fails to understand gather here once people have played."
        way = "Go to Playtests", lambda: w.go("playtests")
        w.empty("hearing_disabled", "Nobody has played yet", advice, way)


def _group(studio: Studio, miss: Miss) -> None:
    def accept(act: str) -> None:
        with w.reporting():
            added = accept_misses(studio.source.folder(), [miss], {miss.id: act})
            with actions.clear():
                w.text(f"{w.count(added, 'example')} added as {act or 'off topic'}", "chip green")

    with w.box("card bar top"):
        w.text(f"× {miss.count:,}", "number uses")
        with w.box("grow"):
            for line in miss.lines:
                w.text(line, "words")
        with w.box("bar") as actions:
            w.text("new act" if miss.is_new else "nearly", "muted small")
            if not studio.source.is_open_folder:
                w.text(miss.act, "chip blue")
                return
            name = w.field("Act", miss.act)
            w.button("Accept", lambda: accept((name.value or "").strip() or miss.act), main=True)
            w.button("Off topic", lambda: accept(""))
