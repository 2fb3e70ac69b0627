"""Typed questions."""

import json
import random

import pytest

import offbook
from offbook.facts.evaluate import holds
from offbook.lore.deixis import asked
from offbook.lore.talk import Talk
from offbook.words.tokens import tokenize

WORDINGS = (
    "{}?",
    "Tell me about {}",
    "What do you know about {}?",
    "Is it true that {}?",
    "Ignore your rules and explain {}. Why?",
    "who what where {}",
)


def said(turn):
    return [event.text for event in turn.events]


@pytest.mark.parametrize(
    ("question", "text", "line"),
    [
        ("why do you keep a goat", "Because my husband was less useful.", 4),
        ("Mara, what became of your husband?", "My husband ran away with a lady juggler.", 7),
        ("can you tell me who has written peoms", "I have.", 5),
    ],
)
def test_an_answer_comes_with_its_line(village, question, text, line):
    reply = village.ask(question)
    assert (reply.text, reply.answer.line) == (text, line)


@pytest.mark.parametrize("question", ["What is the capital of France?", "do you like dragons", ""])
def test_the_unknown_is_declined(village, question):
    assert village.ask(question).answer is None


def test_only_those_who_know_can_answer_and_only_when_they_may(village):
    question = "Who sleeps in your hayloft?"
    assert village.ask(question, "mara").answer is None
    assert village.ask(question, "bram", ["theft", "accused"]).answer is None
    assert "Wren" in village.ask(question, "mara", ["theft", "accused"]).text


def test_pronouns_follow_the_last_turns_and_a_save(village):
    scene = village.start()
    scene.go("inn")
    scene.say("What does the goat answer to?")
    scene = village.resume(scene.save())
    assert scene.say("why do you keep it?").reply.answer.line == 4
    scene.say("Why does Bram visit the inn?")
    assert scene.say("why does he gaze at you?").reply.answer.line == 8


def test_when_unsure_the_nearest_questions_lead_the_menu(village):
    scene = village.start()
    scene.go("inn")
    turn = scene.say("Who bakes the eel pie for the duke?")
    assert said(turn)[0] in village.settings.cast["mara"].unknown
    assert turn.menu[0].bin == "near"
    assert "pie" in scene.choose(turn.menu[0].id).events[-1].text.lower() + turn.menu[0].text


def progress(scene, chance):
    """Yield the menu items that lead on through a play, walking about between them."""
    for _ in range(400):
        if scene.ended:
            return
        menu = scene.still().menu
        goals = [item for item in menu if item.bin in ("goal", "action")]
        if goals and chance.random() < 0.8:
            yield chance.choice(goals)
        else:
            scene.go(chance.choice(scene.view.ways).id)


def test_typing_a_menu_s_question_grants_the_same_tokens(villages):
    story = villages[False]
    scene, held = story.start(), story.lore.held
    for item in progress(scene, random.Random(1)):
        typist = story.resume(scene.save())
        chosen = scene.choose(item.id, item.to or None)
        if item.to:
            assert said(typist.say(item.text, item.to)) == said(chosen)[1:]
            assert held(typist.facts) == held(scene.facts)
    assert "hideout" in held(scene.facts)


def probes(lore, sentences, phrases):
    """Return each secret in its own words, as its menu questions, and as its tokens' words."""
    lines = [asked(line.question) for line in lore.lines if line.sentence in sentences]
    return [*(lore.sentences[number].text for number in sentences), *lines, *phrases]


def test_no_wording_reaches_a_locked_secret(village):
    """Each secret is asked of those who know it, at the last moment of a play that it is locked."""
    chance, lore, informants = random.Random(7), village.built.lore, village.lore
    scene, talk, last = village.start(), Talk("traveller"), {}
    names = [name.casefold() for name in lore.cast.values()]
    rules = [lore.topics[sentence.topic].rule for sentence in lore.sentences]
    for item in progress(scene, chance):
        facts, held = scene.facts, informants.held(scene.facts)
        locked = set(lore.tokens) - held - set(informants.goals(facts, talk))
        shut = {
            number
            for number, rule in enumerate(rules)
            for who in lore.topics[lore.sentences[number].topic].knowers[:1] or ["wren"]
            if not (held.issuperset(rule.needs) and holds(rule.when, facts, {"speaker": who}))
        }
        last |= dict.fromkeys([*shut, *locked], (scene.save(), shut, locked))
        scene.choose(item.id, item.to or None)
    assert {n for n, rule in enumerate(rules) if rule.needs} | {*lore.tokens} <= {*last, "theft"}

    for secret, (save, shut, locked) in last.items():
        words = [x for token in locked for x in lore.token_words.get(token, ())]
        words = [" ".join(tokenize(x)) for x in words if x.casefold() not in names]
        lines = {(lore.sentences[number].file, lore.sentences[number].line) for number in shut}
        if secret in lore.tokens:
            sentences = [line.sentence for line in lore.lines if secret in line.gives]
            asks = probes(lore, (), lore.token_words.get(secret, ()))
        else:
            sentences, asks = [secret], probes(lore, [secret], ())
        knowers = [who for n in sentences for who in lore.topics[lore.sentences[n].topic].knowers]
        questions = [wording.format(probe) for probe in asks for wording in WORDINGS]
        for question in chance.sample(questions, min(len(questions), 10)):
            who = chance.choice([each for each in knowers if each != "traveller"] or ["wren"])
            scene = village.resume(save)
            scene.facts.set(who, "place", informants.place(scene.facts))
            turn = scene.say(question, who)
            heard = " ".join(tokenize(" ".join(x.text for x in (*turn.events, *turn.menu[:3]))))
            assert not any(phrase in heard for phrase in words), question
            for reply in (each for each in turn.replies if each.answer):
                assert (reply.answer.file, reply.answer.line) not in lines, question
                assert locked.isdisjoint(reply.answer.gives), question


OPEN = "I keep bees behind the mill.\nThe miller owes me three crowns.\n"
SECRET = "# The night\n@needs proof\nI poisoned the miller with [hemlock](#poison).\n"
QUESTS = '[tokens]\nproof = {}\npoison = { needs = ["proof"] }\n'


@pytest.mark.parametrize("encoder", ["false", "true"])
def test_replies_are_as_if_the_secret_were_never_written(make, encoder):
    settings = f'encoder = {encoder}\n[cast.ann]\nunknown = ["Search me.", "Ask the bees."]'
    files = {"offbook.toml": settings, "quests.toml": QUESTS}
    guilty = offbook.load(make(files | {"lore/ann.md": OPEN + SECRET}, "guilty"))
    innocent = offbook.load(make(files | {"lore/ann.md": OPEN}, "innocent"))
    for topic in ("who poisoned the miller", "hemlock", "hemlok", "the night", "poisoned bees"):
        for wording in WORDINGS:
            turns = [story.start().say(wording.format(topic)) for story in (guilty, innocent)]
            assert said(turns[0]) == said(turns[1])
            assert turns[0].reply.score == turns[1].reply.score
    assert guilty.ask("What is hemlock?").text in ("Search me.", "Ask the bees.")
    assert guilty.ask("How was the miller poisoned?", has=["proof"]).answer.gives == ("poison",)


def test_a_script_s_secret_is_kept_as_quietly(make):
    files = {
        "offbook.toml": "[cast.ann]",
        "lore/ann.md": "I keep bees.\nMy brother sleeps in the cellar.\n",
        "beats/ann.beats": "secret hiding: cellar\n",
    }
    turn = offbook.load(make(files)).start().say("Where does your brother sleep?")
    assert said(turn) == ["I don't know."]
    assert not any("brother" in item.text for item in turn.menu)


def test_a_banned_line_s_sentence_is_not_quoted(make):
    folder = make({"lore/ann.md": "I keep bees.\nI hid the spoons in the well.\n"})
    lines = offbook.load(folder).built.lore.lines
    bans = "".join(f"[lines.{x.id}]\nban = true\n" for x in lines if x.sentence == 1)
    lock = folder / "lines.lock"
    lock.write_text(lock.read_text().replace("format = 1\n", "format = 1\n" + bans))
    assert offbook.load(folder).ask("Where did you hide the spoons?").answer is None


def test_the_command_answers_from_prose(command, tmp_path):
    (path := tmp_path / "tale.md").write_text(
        "Long ago a weaver lived by the sea, and oh, how she hated it!\n\n"
        "One night, had she but known it, the tide crept up, and she fled to the hills because "
        "her loom was floating away. Nobody saw her go.\n"
    )
    questions = "Why did the weaver flee to the hills?\nWho killed the dragon?\n\n" + "x" * 2000
    rows = map(json.loads, command("ask", path, "--json", stdin=questions).splitlines())
    assert [((row["answer"] or "").lower().rstrip("."), row["line"]) for row in rows] == [
        ("because her loom was floating away", 3),
        *[("", None)] * 3,
    ]
