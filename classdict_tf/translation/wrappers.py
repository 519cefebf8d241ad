"""Engines that stand in front of another."""

import dataclasses
import functools
from collections.abc import Sequence
from typing import Any

from classdict_tf.errors import ArgumentError, EngineError
from classdict_tf.translation.engine import Capabilities, Engine, Source, Translation


class Wrapper(Engine):
    """Has the optional methods of the wrapped engine. Whoever opened that engine closes it."""

    def __init__(self, engine: Any, capabilities: Capabilities) -> None:
        self._engine, self.capabilities = engine, capabilities

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._engine, name)

    @functools.cached_property
    def identity(self) -> str:
        return str(getattr(self._engine, "identity", "") or super().identity)


class CallersEngine(Wrapper):
    """A caller's own object, with defaults for the members that it lacks."""

    def __init__(self, engine: Any) -> None:
        if isinstance(engine, str) or not callable(getattr(engine, "translate", None)):
            raise ArgumentError(
                "engine must be an object with a translate method; name a program with "
                "translate_command, or a model with ctranslate2_model"
            )
        super().__init__(engine, _capabilities_of(engine))

    def translate(self, sources: Sequence[Source]) -> list[Translation]:
        translations = list(self._engine.translate(sources))
        if any(isinstance(translation, str) for translation in translations):
            name = type(self._engine).__name__
            raise EngineError(f"{name} must return a list of Translation(text), not of strings")
        if len(translations) != len(sources):
            counts = f"{len(translations)} translations for {len(sources)} sources"
            raise EngineError(f"{type(self._engine).__name__} gave {counts}")
        return translations


def complete(engine: Any) -> Engine:
    """The engine, wrapped if need be so that it has every member of `Engine`."""
    has_attributes = not Capabilities.__dataclass_fields__.keys().isdisjoint(dir(engine))
    is_complete = Engine in type(engine).__mro__ and not has_attributes
    return engine if is_complete else CallersEngine(engine)


def _capabilities_of(engine: Any) -> Capabilities:
    """A caller's engine gives its capabilities as one value, or each as an attribute."""
    given = getattr(engine, "capabilities", None)
    if not isinstance(given, Capabilities):
        given = Capabilities()
    attributes = {name: getattr(engine, name) for name in vars(given) if hasattr(engine, name)}
    attributes["reads_marks"] = True  # It is given the marks, so assume that it reads them.
    return dataclasses.replace(given, **attributes)
