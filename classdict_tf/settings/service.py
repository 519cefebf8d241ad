"""Settings of the translation service."""

from dataclasses import dataclass

from classdict_tf.settings.groups import Group, setting

KEY_VARIABLE = "CLASSDICT_API_KEY"


@dataclass(frozen=True)
class Service(Group):
    """No work directory remembers these."""

    host: str = setting("127.0.0.1", "Address to listen on. Any but loopback needs a key.")
    port: int = setting(8600, "Port to listen on; 0 for any free one.", low=0, high=65535)
    key_file: str = setting("", f"A file with the key that clients give. Default: ${KEY_VARIABLE}.")
    max_request_kb: int = setting(128, "Larger requests are refused, as DeepL's are.", low=1)
    max_waiting_requests: int = setting(256, "Further requests are refused until one ends.", low=1)
    max_waiting_characters: int = setting(200_000, "The same, for the text that waits.", low=1)
