"""A file is wrong for most of the time that it is being typed."""

from contextlib import suppress
from pathlib import Path
from unicodedata import normalize

from hypothesis import given, settings
from hypothesis import strategies as st

from offbook.errors import Mistakes
from offbook.lsp.completion import suggestions
from offbook.lsp.documents import story_of, texts_of
from offbook.lsp.index import Index
from offbook.lsp.reading import Reader
from offbook.lsp.rename import Refusal, check_renamable, renaming

TEXTS = texts_of(story_of(Path(__file__).with_name("market") / "offbook.toml")[0], {}, Mistakes())
TEXTS["examples.csv"] = 'text,act,beat\n"a, b",Order,market\nhm,,\n'
READER = Reader()


@settings(max_examples=150)
@given(
    st.sampled_from(sorted(TEXTS)),
    st.randoms(use_true_random=False),
    st.text("(){}[]\"'\\|:.,=#@?~*/-\n\t a\u0301🍺", max_size=3),
)
def test_names_keep_their_places_whatever_is_typed(file, random, typed):
    at = random.randrange(len(TEXTS[file]))
    text = TEXTS[file][:at] + typed + TEXTS[file][at + random.choice([0, 1, 9, 9999]) :]
    index = Index(TEXTS | {file: text}, READER)
    own = [use for use in index.uses if use.file == file]
    for _, mention, symbol in own:
        written = text[mention.start : mention.end]
        if symbol.kind in ("beat", "variable", "token") and "\\" not in written:
            assert normalize("NFC", written) == normalize("NFC", mention.name)
    assert suggestions(index, file, at)[0] <= at
    for use in random.sample(own, min(len(own), 1)):
        with suppress(Refusal):
            check_renamable(index, use.symbol, False)
            assert file in renaming(index, use.symbol, "anew", True)
