"""How the service says no."""


class Refusal(Exception):
    """An HTTP error status, with a message that is sent in the form that DeepL uses."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status
