"""Methods that an engine may have. Each function calls the one of its name, or does without."""

from collections.abc import Iterator, Sequence

from classdict_tf.translation.engine import PROBES, Engine, Source, Translation


def translate_in_parts(
    engine: Engine, sources: Sequence[Source]
) -> Iterator[dict[int, Translation]]:
    """Yields translations by index as they are ready, so that a failure loses few."""
    if hasattr(engine, "translate_in_parts"):
        yield from engine.translate_in_parts(sources)
    else:
        yield dict(enumerate(engine.translate(sources)))


def translate_variants(engine: Engine, sources: Sequence[Source]) -> list[Translation]:
    """As `translate`, for labelling, where many sources differ only in their stand-in.

    An engine may share work among them, and trade a little quality for speed.
    """
    return getattr(engine, "translate_variants", engine.translate)(sources)


def stay_loaded(engine: Engine) -> None:
    """Loads now whatever a first call would, and keeps it. A service calls this first."""
    if hasattr(engine, "stay_loaded"):
        engine.stay_loaded()
    else:
        engine.translate([Source(PROBES[0])])
