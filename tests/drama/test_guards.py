import pytest

from offbook import OffbookError
from offbook.words.giveaways import Giveaways


@pytest.mark.parametrize(
    ("secret", "said", "is_named"),
    [
        *(("box", "boxes", True), ("glass", "glasses", True), ("ruby", "rubies", True)),
        *(("hero", "heroes", True), ("virus", "viruses", True), ("wolf", "wolves", True)),
        *(("knife", "knives", True), ("cookie", "cookies", True), ("house", "houses", True)),
        *(("rubies", "ruby's", True), ("ruby", "rub", False), ("nose", "no", False)),
        *(("toe", "to", False), ("loss", "lose", False)),
    ],
)
def test_a_secret_is_found_in_the_plural(secret, said, is_named):
    assert any(Giveaways({"s": [secret]}).named_in(said)) is is_named


@pytest.mark.parametrize("argument", [float("nan"), float("inf"), "\ud800", None, ["a"]], ids=ascii)
def test_an_argument_that_could_not_be_saved_is_refused(written, argument):
    scene = written("event hit\non hit(?x)\n    Ann: Ow.\n    ...").start()
    save = scene.save()
    with pytest.raises(OffbookError, match="bad-call"):
        scene.send("hit", argument)
    assert scene.save() == save


def test_seconds_must_be_a_number(written):
    with pytest.raises(OffbookError, match="bad-call"):
        written("on Greet\n    Ann: Hi.").start().wait("5")
