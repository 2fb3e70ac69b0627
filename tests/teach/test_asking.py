"""Typed questions."""

import json
import random

import pytest

import offbook
from offbook.lore.deixis import asked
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
        ("Mara, where is your husband?", "My husband ran away with a lady juggler.", 7),
        ("can you tell me who has written peoms", "I have written nine poems for Mara.", 5),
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
    assert scene.say("what does he visit?").reply.question == "what does Bram visit?"


def test_when_unsure_the_nearest_questions_lead_the_menu(village):
    scene = village.start()
    scene.go("inn")
    turn = scene.say("Is the eel pie poisoned with mercury and arsenic?")
    assert said(turn) == ["I don't know."]
    assert turn.menu[0].bin == "near"
    assert "pie" in scene.choose(turn.menu[0].id).events[-1].text.lower() + turn.menu[0].text


def progress(story, scene, chance):
    """Yield at each step of a play that wins tokens by the menu, until the story ends."""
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
    scene, held = story.start(), story.village.held
    for item in progress(story, scene, random.Random(1)):
        typist = story.resume(scene.save())
        chosen = scene.choose(item.id, item.to or None)
        if item.to:
            assert said(typist.say(item.text, item.to)) == said(chosen)[1:]
            assert held(typist.facts) == held(scene.facts)
    assert "hideout" in held(scene.facts)


def test_no_wording_reaches_a_locked_secret(village):
    """At each stage of a play, everyone here is asked for all that the menu does not open."""
    chance, lore, informants = random.Random(7), village.built.lore, village.village
    scene, stages, probed = village.start(), set(), set()
    for item in progress(village, scene, chance):
        held = frozenset(informants.held(scene.facts))
        stage = held, scene.view.place
        talk = scene._state.talk
        locked = set(lore.tokens) - held - set(informants.goals(scene.facts, talk))
        secrets = [
            (number, sentence)
            for number, sentence in enumerate(lore.sentences)
            if not held.issuperset(lore.topics[sentence.topic].rule.needs)
        ]
        shut = {(sentence.file, sentence.line) for _, sentence in secrets}
        phrases = [(token, x) for token in sorted(locked) for x in lore.token_words.get(token, ())]
        # All is asked at the start. After that, what was only just out of reach is asked again.
        near = [
            (number, sentence)
            for number, sentence in secrets
            if not stages or set(lore.topics[sentence.topic].rule.needs) - held - locked
        ]
        probes = [sentence.text for _, sentence in near] + [phrase for _, phrase in phrases]
        probes += [asked(x.question) for x in lore.lines if x.sentence in dict(near)]
        questions = [wording.format(probe) for probe in probes for wording in WORDINGS]
        questions = chance.sample(questions, min(len(questions), 20)) if stages else questions
        probed.update(token for token, _ in phrases)
        for question in questions if stage not in stages else ():
            who = chance.choice(scene.present) if scene.present else None
            reply = informants.ask(scene.facts, talk, who, question) if stages and who else None
            reply = reply or village.ask(question, None, held)
            heard = " ".join(tokenize(" ".join([reply.text, *(x.text for x in reply.offers)])))
            names = [name.casefold() for name in lore.cast.values()]
            for _, phrase in phrases:
                assert phrase.casefold() in names or " ".join(tokenize(phrase)) not in heard
            if reply.answer:
                assert (reply.answer.file, reply.answer.line) not in shut, question
                assert locked.isdisjoint(reply.answer.gives), question
        stages.add(stage)
        scene.choose(item.id, item.to or None)
    assert probed == set(lore.token_words) - {"theft"}
    assert len(stages) > 15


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


def test_the_command_answers_from_prose(run, tmp_path):
    (path := tmp_path / "tale.md").write_text(
        "Long ago a weaver lived by the sea, and oh, how she hated it!\n\n"
        "One night, had she but known it, the tide crept up, and she fled to the hills because "
        "her loom was floating away. Nobody saw her go.\n"
    )
    questions = "Why did the weaver flee to the hills?\nWho killed the dragon?\n\n" + "x" * 2000
    rows = map(json.loads, run("ask", path, "--json", stdin=questions).stdout.splitlines())
    assert [((row["answer"] or "").lower().rstrip("."), row["line"]) for row in rows] == [
        ("because her loom was floating away", 3),
        *[("", None)] * 3,
    ]
