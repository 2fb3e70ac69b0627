"""The process time of a turn, a save and a resume, early in a scene and after 5,000 turns.

The restaurant has all three sources. Its player says the lines of simulated customers whom it did
not learn from, and one time in five, something for its lore or its script.
"""

from functools import cache
from random import Random
from statistics import median, quantiles
from time import process_time

import offbook
from offbook.authoring.playtest import RandomPlayer
from offbook.examples.restaurant.players import simulate

ASIDES = (
    "what is in the soup?",
    "where does the salmon come from?",
    "it's my birthday",
    "my compliments to the chef",
    "zxq blorp",
)
LONG = 5000
WINDOW = 500


def timed(call, *arguments):
    started = process_time()
    result = call(*arguments)
    return (process_time() - started) * 1000, result


def spread(times):
    return f"median {median(times):.2f} ms, 99th percentile {quantiles(times, n=100)[98]:.2f} ms"


def meal(scene, session, random):
    """Yield the time of each of a customer's calls, and its turn. They never leave."""
    for event in session.events:
        if event.role == "customer" and event.kind == "say":
            yield timed(scene.say, random.choice(ASIDES) if random.random() < 0.2 else event.text)
        elif event.role == "customer" and event.object != "Door":
            yield timed(scene.act, event.verb, event.object, event.target)


def saving(story, scene):
    saves = [timed(scene.save) for _ in range(5)]
    resumes = [timed(story.resume, saves[0][1])[0] for _ in range(5)]
    return median(time for time, _ in saves), median(resumes), len(saves[0][1]) / 1000


def report_saves(label, measured):
    save, resume, size = (max(column) for column in zip(*measured, strict=True))
    print(f"{label}: save {save:.2f} ms, resume {resume:.2f} ms, {size:.0f} kB at most")


def restaurant():
    story, random = offbook.load("restaurant"), Random(0)
    customers = list(simulate(600, seed=99))
    turns, saves = [], []
    for seed, session in enumerate(customers[:150]):
        scene = story.start(seed=seed)
        turns += meal(scene, session, random)
        saves.append(saving(story, scene))
    lines = [time for time, turn in turns if turn.understanding]
    moves = [time / max(sum(bool(each.move) for each in turn.why), 1) for time, turn in turns]
    print(f"restaurant, {len(turns)} turns: {spread([time for time, _ in turns])}")
    print(f"  the {len(lines)} that are typed lines: {spread(lines)}")
    print(f"  for each move that characters make: {spread(moves)}")
    report_saves("  after a meal", saves)
    # With every line's meaning remembered from a first pass, what is left is Offbook's own time.
    story.encoder.encode = cache(story.encoder.encode)
    for _ in range(2):
        meals = (meal(story.start(seed=n), each, Random(n)) for n, each in enumerate(customers))
        own = [time for each in meals for time, _ in each]
    print(f"  less the encoder, as is all that follows for it: {spread(own)}")
    for clears in (True, False):
        long_scene(story, customers, clears)


def long_scene(story, customers, clears):
    """Serve meal after meal in one scene, the same ones first and last.

    The restaurant's world never removes a dish. With `clears`, the game does so after each meal.
    """
    scene = story.start(seed=1)
    furniture = set(scene.facts.things)

    def serve(sessions, turns):
        times, random = [], Random(0)
        for session in sessions:
            times += [time for time, _ in meal(scene, session, random)]
            for thing in scene.facts.things.keys() - furniture if clears else ():
                scene.facts.forget(thing)
            if len(times) >= turns:
                break
        return times

    first = serve(customers, WINDOW)
    between = serve(customers[50:], LONG - WINDOW)
    last = serve(customers, WINDOW)
    print(f"one scene, dishes {'cleared' if clears else 'left'}: first turns: {spread(first)}")
    print(f"  after {len(first + between)} turns, {len(scene.facts.things)} things: {spread(last)}")
    report_saves("  by then", [saving(story, scene)])


def other(name, turns):
    story, times, saves = offbook.load(name), [], []
    player = RandomPlayer(story)
    for seed in range(100):
        played = player.play(scene := story.start(seed=seed), turns)
        while (step := timed(next, played, None))[1]:
            times.append(step[0])
        saves.append(saving(story, scene))
    print(f"{name}, {len(times)} turns, with the random player's own time: {spread(times)}")
    report_saves("  after a play", saves)


if __name__ == "__main__":
    restaurant()
    other("dinner", 200)
    other("village", 60)
