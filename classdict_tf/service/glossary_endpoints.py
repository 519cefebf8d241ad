"""DeepL's calls for glossaries. Versions 2 and 3 show the same ones."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from fastapi import Response

from classdict_tf.service import deepl_api
from classdict_tf.service.deepl_api import Entries, GlossaryChange, NewGlossary, NewGlossaryV3, Pair
from classdict_tf.service.glossaries import Glossaries, pairs_of
from classdict_tf.service.glossary_store import Glossary
from classdict_tf.service.glossary_terms import MAX_BYTES, as_tsv, read_pairs
from classdict_tf.service.languages import GLOSSARY_PAIR
from classdict_tf.service.reception import Asked
from classdict_tf.service.refusals import Refusal
from classdict_tf.service.routes import Route

_MAX_WAITING_CHANGES = 32  # Each holds its entries in memory.
_Answer = TypeVar("_Answer")


class GlossaryEndpoints:
    def __init__(self, glossaries: Glossaries) -> None:
        self._glossaries, self._store = glossaries, glossaries.store
        # One change is made at a time, so that none is lost, and one classifier is in memory.
        self._writer, self._waiting = ThreadPoolExecutor(1), 0

    def routes(self) -> list[Route]:
        v2, v3 = "/v2/glossaries", "/v3/glossaries"
        one_v2, one_v3 = f"{v2}/{{id}}", f"{v3}/{{id}}"
        return [
            Route("POST", v2, self.create_v2, NewGlossary, 201, MAX_BYTES),
            Route("POST", v3, self.create_v3, NewGlossaryV3, 201, MAX_BYTES),
            *(Route("GET", path, self.all) for path in (v2, v3)),
            *(Route("GET", path, self.one) for path in (one_v2, one_v3)),
            *(Route("DELETE", path, self.delete, status=204) for path in (one_v2, one_v3)),
            Route("GET", f"{one_v2}/entries", self.entries_v2),
            Route("GET", f"{one_v3}/entries", self.entries_v3, Pair),
            Route("PATCH", one_v3, self.edit, GlossaryChange, max_bytes=MAX_BYTES),
            Route("PUT", f"{one_v3}/dictionaries", self.replace, Entries, max_bytes=MAX_BYTES),
            Route("DELETE", f"{one_v3}/dictionaries", self.clear, Pair, 204),
        ]

    async def create_v2(self, asked: Asked, given: NewGlossary) -> Any:
        """Makes a glossary, which can be used at once."""
        return await self._create(asked, given.name, given)

    async def create_v3(self, asked: Asked, given: NewGlossaryV3) -> Any:
        """Makes a glossary with one dictionary, from ja to en."""
        return await self._create(asked, given.name, given.dictionaries[0])

    async def all(self, asked: Asked, _: deepl_api.Parameters) -> Any:
        """The customer's glossaries, without their entries."""
        glossaries = await asyncio.to_thread(self._store.all, asked.customer)
        return {"glossaries": [_described(glossary, asked) for glossary in glossaries]}

    async def one(self, asked: Asked, _: deepl_api.Parameters) -> Any:
        """One glossary, without its entries."""
        glossary = await asyncio.to_thread(self._store.find, asked.customer, _id(asked))
        return _described(glossary, asked)

    async def entries_v2(self, asked: Asked, _: deepl_api.Parameters) -> Response:
        """A glossary's entries, as TSV."""
        return Response(await self._tsv(asked), media_type="text/tab-separated-values")

    async def entries_v3(self, asked: Asked, _: Pair) -> Any:
        """A glossary's entries, as TSV in JSON."""
        if not (tsv := await self._tsv(asked)):
            raise Refusal(404, "The glossary has no dictionary from ja to en.")
        return {"dictionaries": [{**GLOSSARY_PAIR, "entries": tsv, "entries_format": "tsv"}]}

    async def edit(self, asked: Asked, given: GlossaryChange) -> Any:
        """Renames a glossary, or adds and changes entries."""
        entries = next(iter(given.dictionaries), None)
        return _described(await self._change(asked, given.name, entries, replaces=False), asked)

    async def replace(self, asked: Asked, given: Entries) -> Any:
        """Replaces all of a glossary's entries."""
        glossary = await self._change(asked, None, given, replaces=True)
        return {**GLOSSARY_PAIR, "entry_count": glossary.entry_count}

    async def clear(self, asked: Asked, _: Pair) -> None:
        """Deletes a glossary's entries."""
        await self._change(asked, None, None, replaces=True)

    async def delete(self, asked: Asked, _: deepl_api.Parameters) -> None:
        """Deletes a glossary."""
        await self._write(lambda: self._store.delete(asked.customer, _id(asked)))

    async def _create(self, asked: Asked, name: str, entries: Entries) -> Any:
        create = self._glossaries.create
        glossary = await self._write(lambda: create(asked.customer, name, read_pairs(entries)))
        return _described(glossary, asked)

    async def _change(
        self, asked: Asked, name: str | None, entries: Entries | None, replaces: bool
    ) -> Glossary:
        def change() -> Glossary:
            pairs = read_pairs(entries) if entries else {}
            return self._glossaries.change(asked.customer, _id(asked), name, pairs, replaces)

        return await self._write(change)

    async def _tsv(self, asked: Asked) -> str:
        _, terms = await asyncio.to_thread(self._store.read, asked.customer, _id(asked))
        return as_tsv(pairs_of(terms))

    async def _write(self, change: Callable[[], _Answer]) -> _Answer:
        if self._waiting >= _MAX_WAITING_CHANGES:
            raise Refusal(429, "Too many changes of glossaries are waiting; try again later.")
        self._waiting += 1
        try:
            return await asyncio.wrap_future(self._writer.submit(change))
        finally:
            self._waiting -= 1


def _id(asked: Asked) -> str:
    return str(asked.request.path_params["id"])


def _described(glossary: Glossary, asked: Asked) -> dict[str, Any]:
    """In the form of the version of the API that was asked."""
    about = {"glossary_id": glossary.id, "name": glossary.name, "creation_time": glossary.created}
    dictionary = {**GLOSSARY_PAIR, "entry_count": glossary.entry_count}
    if asked.request.scope["path"].startswith("/v2/"):
        return {**about, **dictionary, "ready": True}
    return {**about, "dictionaries": [dictionary] if glossary.entry_count else []}
