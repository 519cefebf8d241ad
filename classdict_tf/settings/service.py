"""Settings of the translation service."""

from dataclasses import dataclass

from classdict_tf.settings.groups import Group, setting

KEY_VARIABLE = "CLASSDICT_API_KEY"


@dataclass(frozen=True)
class Service(Group):
    """How `serve_translation` listens. A work directory does not remember these settings."""

    host: str = setting(
        "127.0.0.1", "The address to listen on. Any address but loopback requires an API key."
    )
    port: int = setting(8600, "The port to listen on; 0 picks a free one.", low=0, high=65535)
    key_file: str = setting(
        "",
        "A file that holds the API key that clients must send, or a line for each customer with "
        "a name, a tab and a key. By default, one key is read from "
        f"the environment variable {KEY_VARIABLE}.",
        accepts="PathLike",
    )
    glossary_file: str = setting(
        "",
        "The file in which glossaries are kept. By default, it is glossaries.sqlite in the work "
        "directory.",
        accepts="PathLike",
    )
    glossary_memory_mb: int = setting(
        600, "The glossaries that were used last stay in memory, up to about this many MiB.", low=1
    )
    max_request_kb: int = setting(
        128, "A request larger than this many KiB is refused. The default is DeepL's limit.", low=1
    )
    max_request_calls: int = setting(
        20_000,
        "A request is refused once it has sent the engine this many sentences, counting retries.",
        low=1,
    )
    engine_silence: float = setting(
        120.0, "A request fails if the engine gives it no answer for this many seconds.", low=0.1
    )
    max_waiting_requests: int = setting(
        256, "New requests are refused while this many are waiting to be translated.", low=1
    )
    max_waiting_characters: int = setting(
        200_000,
        "New requests are refused while this many characters are waiting, unless they are short.",
        low=1,
    )
