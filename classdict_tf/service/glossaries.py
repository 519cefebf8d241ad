"""Changing glossaries, and putting them on top of the work directory's dictionary."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from typing import NamedTuple

from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.service.glossary_store import Glossary, GlossaryStore
from classdict_tf.service.glossary_terms import Classify, Term, with_classes
from classdict_tf.service.refusals import Refusal

# What an entry takes in memory, and each character of it more. Measured, and rounded up.
_BYTES_PER_ENTRY, _BYTES_PER_CHARACTER = 900, 50


class _Loaded(NamedTuple):
    dictionary: Dictionary
    size: int  # In bytes.


class Glossaries:
    def __init__(self, store: GlossaryStore, classify: Classify, max_bytes: int) -> None:
        """The glossaries that were used last stay in memory, up to `max_bytes`."""
        self.store, self._classify, self._max_bytes = store, classify, max_bytes
        self._lock = threading.Lock()
        # One is read at a time. Otherwise each request of a burst would hold a copy of its own.
        self._reading = threading.Lock()
        self._base: Dictionary | None = None
        self._loaded: OrderedDict[tuple[Glossary, ...], _Loaded] = OrderedDict()
        self.size = 0

    def create(self, customer: str, name: str, pairs: dict[str, str]) -> Glossary:
        return self.store.add(customer, name, with_classes(pairs, (), self._classify))

    def change(
        self, customer: str, id: str, name: str | None, pairs: dict[str, str], replaces: bool
    ) -> Glossary:
        """The pairs are added to the glossary's own, unless they replace them."""
        old, terms = self.store.read(customer, id)
        pairs = pairs if replaces else pairs_of(terms) | pairs
        terms = with_classes(pairs, terms, self._classify)
        return self.store.change(customer, old, name or old.name, terms)

    def on_top_of(self, base: Dictionary, customer: str, ids: Sequence[str]) -> Dictionary:
        """An earlier glossary overrides a later one, and all override `base`."""
        if not ids:
            return base
        key = tuple(self.store.find(customer, id) for id in ids)
        if not all(glossary.entry_count for glossary in key):
            raise Refusal(400, "The glossary has no dictionary from ja to en.")
        if kept := self._kept(base, key):
            return kept.dictionary
        with self._reading:
            return (self._kept(base, key) or self._read(base, customer, key)).dictionary

    def _kept(self, base: Dictionary, key: tuple[Glossary, ...]) -> _Loaded | None:
        with self._lock:
            if base is not self._base or key not in self._loaded:
                return None
            self._loaded.move_to_end(key)
            return self._loaded[key]

    def _read(self, base: Dictionary, customer: str, key: tuple[Glossary, ...]) -> _Loaded:
        dictionary, size = base, 0
        for glossary in reversed(key):
            _, terms = self.store.read(customer, glossary.id)
            dictionary = dictionary.with_entries(term.entry for term in terms)
            characters = sum(len(term.ja) + len(term.en) // 4 for term in terms)
            size += _BYTES_PER_ENTRY * len(terms) + _BYTES_PER_CHARACTER * characters
        loaded = _Loaded(dictionary, size)
        self._keep(base, key, loaded)
        return loaded

    def _keep(self, base: Dictionary, key: tuple[Glossary, ...], loaded: _Loaded) -> None:
        with self._lock:
            if base is not self._base:
                self._base = base
                self._loaded.clear()
            self._loaded[key] = loaded
            self.size = sum(kept.size for kept in self._loaded.values())
            while self.size > self._max_bytes:
                self.size -= self._loaded.popitem(last=False)[1].size


def pairs_of(terms: Sequence[Term]) -> dict[str, str]:
    return {term.ja: term.en for term in terms}
