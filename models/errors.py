"""The one error whose message is safe to show to a user."""

from inkwright.language import say


class InkwrightError(Exception):
    """A refusal or a failure, said in one sentence that names the cause.

    It takes its arguments as `say` does, and so is in the language of whoever asked.
    """

    def __init__(self, message: str, /, **values: object) -> None:
        super().__init__(say(message, **values))
