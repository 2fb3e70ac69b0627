"""Which names an author has made known, so that recorded lines may say them."""

import pytest

from offbook.build.known_names import known_names


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("lore/ann.md", "I know Oswin.\n\nTODO: ask Priyanka about this\n"),
        ("lore/ann.md", "I know Oswin. <!-- from Priyanka -->\n"),
        ("lore/ann.md", "I know Oswin.\n\n## Notes\n\nIt was written by Priyanka.\n"),
        ("beats/a.beats", "== a\nAnn: I know Oswin. /* says Priyanka */ // and Priyanka\n"),
        ("world.toml", 'name = "no #1 but Oswin"  # ask Priyanka\n'),
    ],
)
def test_a_name_in_an_authors_note_is_not_known(tmp_path, file, text):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text(text)
    known = known_names(tmp_path)
    assert "oswin" in known
    assert "priyanka" not in known
