"""Every line that the examples say is in their export, under its id, and plays in translation."""

import csv
import re
from random import Random

import pytest
from msgspec.structs import replace

import offbook
from offbook.authoring.playtest import RandomPlayer
from offbook.export import export
from offbook.lore.deixis import asked
from offbook.story.locales.build import build_locales
from offbook.story.locales.catalogue import catalogue

EXAMPLES = pytest.mark.parametrize("name", ["dinner", "restaurant", "village"])


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def plays(story, seeds, locale=None):
    """Yield each turn of random plays. Half of them type questions, whole and in part."""
    lore, random, typed = story.built.lore, Random(0), []
    for line in lore.lines if lore else ():
        words = asked(line.question).split()
        typed += [
            " ".join(words),
            " ".join(words[:1] + random.sample(words[1:], len(words) // 2)) + "?",
        ]
    typed += [f"Why {s.text[:-1]}?" for s in lore.sentences] if lore else []
    players = [RandomPlayer(story), RandomPlayer(story, lines=typed)]
    for seed in range(seeds):
        scene = story.start(seed=seed, locale=locale)
        for token in lore.tokens if lore and seed % 4 > 1 else ():
            if token not in ("rung", "sold"):
                scene.facts.add("has", token)
        for turn in players[seed % 2].play(scene, 120):
            yield scene, turn


@EXAMPLES
def test_each_line_said_in_play_is_a_row_with_its_line_id_speaker_and_words(name, tmp_path):
    story, wordings, said = offbook.load(name), {}, set()
    rows = table(export(story, "csv", tmp_path).path)
    assert len({row["id"] for row in rows}) == len(rows)
    for row in rows:
        text = row["text"].removeprefix("'" * bool(row["formula_escaped"]))
        pattern = ".*".join(map(re.escape, re.split(r"(?:\b[Aa]n? )?\{[^{}]+\}", text)))
        for speaker in row["speaker"].split(", "):
            wordings.setdefault((row["line_id"].lstrip("'"), speaker), []).append(pattern)
    for _, turn in plays(story, 8):
        said |= {(e.line_id, e.role, e.text) for e in turn.events if e.kind == "say"}
    said = {each for each in said if each[2] != "…"}
    assert len(said) > 100
    assert {line_id for line_id, _, _ in said} <= {row["id"].lstrip("'") for row in rows}
    for line_id, role, text in said:
        patterns = (rf"((Yes|No)\. )?{each}" for each in wordings[line_id, role])
        assert any(re.fullmatch(each, text) for each in patterns), (line_id, text)


@EXAMPLES
def test_a_locale_changes_every_text_shown_and_nothing_else(name, tmp_path):
    story = offbook.load(name)
    with (tmp_path / "fr.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [(e.id, e.text, f"«{e.text}»") for e in catalogue(story) if not e.same_as]
        csv.writer(file).writerows([("id", "text", "translation"), *rows])
    offbook.Story(replace(story.built, locales=build_locales(tmp_path, story))).write(
        tmp_path / "s"
    )
    story = offbook.load(tmp_path / "s")
    assert story.built.locales["fr"].findings == ()
    for (plain, _), (scene, turn) in zip(plays(story, 3), plays(story, 3, "fr"), strict=True):
        shown = [e.text for e in turn.events if e.kind == "say" and e.text != "…"]
        shown += [
            *(item.text for item in turn.menu),
            turn.note,
            turn.refused,
            *scene.names.values(),
        ]
        if view := scene.view:
            shown += [view.name, view.text, *(each.text for each in (*view.ways, *view.actions))]
        shown += [turn.reply.text] if turn.reply else []
        assert all(text[0] + text[-1] == "«»" for text in shown if text), shown
        assert (scene.log, scene.facts) == (plain.log, plain.facts)


def test_no_withheld_or_banned_line_is_exported(sheet, write_games):
    games = [["guest: hello", "host: welcome in", "host: mind the step"] for _ in range(12)]
    games[0].append("host: my number is Quillfeather 5550199")
    (sheet.folder / "logs").mkdir(parents=True)
    write_games(games, "story/logs/games.jsonl")
    sheet.export()
    ids = {text: id_ for id_, text, *_ in sheet.rows()}
    assert {"welcome in", "mind the step"} <= ids.keys()
    id_ = ids["mind the step"].lstrip("'")
    sheet.write({"lines.lock": f'format = 1\n[learned."{id_}"]\nban = true'})
    sheet.export()
    text = sheet.path.read_text(encoding="utf-8").casefold()
    assert "welcome in" in text
    assert not any(words in text for words in ("quillfeather", "5550199", "mind the step"))


def test_a_name_that_ends_in_a_slash_is_a_folder(restaurant, tmp_path):
    assert export(restaurant, "csv", f"{tmp_path}/new/").path == tmp_path / "new/story.csv"
