"""Tokens: what the player must learn before what, and where a play can get stuck."""

from offbook.studio import widgets as w
from offbook.studio.studio import Studio


def draw(studio: Studio, query: dict[str, str]) -> None:
    def has_tokens() -> bool:
        return bool((lore := studio.story.built.lore) and lore.tokens)

    def page() -> None:
        if has_tokens():
            w.once_ready(
                studio, studio.tokens, lambda: w.following(edition, lambda: _graph(studio))
            )
        else:
            advice = (
                "A token is something that the player has learned. Mark one in lore, as in "
                "[a silver key](#key), and put tokens in order in quests.toml."
            )
            w.empty("key", "There are no tokens yet", advice, ("Go to Edit", lambda: w.go("edit")))

    def edition() -> int:
        return studio.tokens.edition

    w.following(has_tokens, page)


def _graph(studio: Studio) -> None:
    if not (graph := studio.tokens.value):
        return
    with w.box("split"):
        with w.box("scroll canvas"):
            w.picture(graph.image, "The token graph")
        with w.box("pane side"), w.box("scroll padded"):
            w.text("Dead ends", "heading")
            w.paged(graph.faults, w.diagnostic)
            if not graph.faults:
                w.following(lambda: _is_current(studio), lambda: _verdict(studio))
            w.text("A careful play-through", "heading")
            w.paged(graph.walk, _step)


def _is_current(studio: Studio) -> bool:
    return not studio.caveat and studio.building.is_fresh and studio.tokens.is_fresh


def _verdict(studio: Studio) -> None:
    if _is_current(studio):
        w.text("None: every simulated play finishes, and each token is reached.", "good")
    else:
        w.text("An earlier version had none. Your latest edits have not been played.", "muted")


def _step(step: tuple[str, tuple[str, ...]]) -> None:
    with w.box("entry tight"):
        w.text(step[0], "grow")
        for token in step[1]:
            w.text(token, "chip blue")
