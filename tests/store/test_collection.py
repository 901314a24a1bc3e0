import pytest

from core.errors import OutfallError
from core.store.collection import Collection


def test_an_entry_of_another_plant_is_refused(store):
    words = Collection("words", str, "word")
    with store.change("test") as change:
        entry = words.add(change, 1, "ours")
    assert words.get(store, entry.id, 1).value == "ours"
    with pytest.raises(OutfallError, match="That word belongs to another plant"):
        words.get(store, entry.id, 2)
