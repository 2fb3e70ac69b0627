"""A build keeps work for the next, and none of it may be stale."""

import offbook


def test_a_rebuild_follows_a_tokens_new_words_and_a_characters_new_name(tmp_path):
    def build(secret, name):
        (tmp_path / "lore").mkdir(exist_ok=True)
        cast = f'player = "guest"\n[cast]\nmara = {{}}\nosric = {{ name = "{name}" }}'
        (tmp_path / "offbook.toml").write_text(cast)
        (tmp_path / "quests.toml").write_text('[tokens]\nkey = {}\nplace = { needs = ["key"] }')
        marked = f"I found [a key](#key).\n\nI hid at [the old {secret}](#place)."
        (tmp_path / "lore/mara.md").write_text(f"Wystan painted the mill.\n\n{marked}")
        built = offbook.load(tmp_path).built
        return built.lore.sentences[0].hints, built.lore_index.tellings[0].words[0]

    assert build("mill", "Osric") == (("place",), "wystan")
    assert build("barn", "Wystan") == ((), "@osric")
