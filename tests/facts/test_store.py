from offbook.facts.store import Draft, FactStore


def test_the_index_of_types_follows_every_change():
    facts = FactStore()
    facts.set("a", "type", "Mug")
    facts.set("b", "on", "Table")
    assert facts.instances("Mug") == ["a"]
    facts.things["c"] = {"type": "Mug"}
    assert facts.instances("Mug") == ["a", "c"]
    facts.set("b", "type", "Mug")
    facts.forget("a")
    assert facts.instances("Mug") == ["b", "c"]


def test_a_draft_leaves_its_original_as_it_was():
    facts = FactStore({"has": [("key",)]}, {"a": {"on": "Table"}})
    draft = Draft.of(facts)
    draft.add("has", "map")
    draft.remove("has", "key")
    draft.remove("on", "a", "Table")
    assert (draft.relations["has"], draft.get("a", "on")) == ([("map",)], "")
    assert facts == FactStore({"has": [("key",)]}, {"a": {"on": "Table"}})
