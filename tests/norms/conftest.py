import pytest

from offbook.build.play import fit_play
from offbook.censor.censor import Censor
from offbook.collective.learn import fit_vocabulary
from offbook.events import Event, Session
from offbook.examples.restaurant.players import simulate
from offbook.norms.settings import NormSettings
from offbook.norms.typicality import NormScorer
from offbook.story.settings import Settings
from offbook.words.privacy import Privacy, Usage


def _learn(sessions, settings=None, trust_logs=False):
    usage = Usage()
    for session in sessions:
        usage.count(session)
    censor = Censor(Privacy(None if trust_logs else usage), {})
    story = Settings(method="paper", norms=settings or NormSettings())
    play = fit_play(sessions, fit_vocabulary(sessions, censor.privacy), censor, story, str)
    return play.norms, play.weights


def _written(name, *rows):
    """Return a session of rows such as "ann: hello" and "bob open Door"."""
    events = []
    for row in rows:
        role, colon, text = row.partition(": ")
        if colon:
            events.append(Event(kind="say", role=role, text=text))
        else:
            parts = zip(["role", "verb", "object", "target"], row.split(), strict=False)
            events.append(Event(kind="act", **dict(parts)))
    return Session(str(name), events)


@pytest.fixture(scope="session")
def learn():
    return _learn


@pytest.fixture(scope="session")
def written():
    return _written


@pytest.fixture(scope="session")
def meals():
    return list(simulate(300))


@pytest.fixture(scope="session")
def fitted(meals):
    return _learn(meals)


@pytest.fixture(scope="session")
def norms(fitted):
    return fitted[0]


@pytest.fixture(scope="session")
def judge(norms):
    return NormScorer(norms)
