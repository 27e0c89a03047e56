"""The one error whose message is safe to show to a user."""


class InkwrightError(Exception):
    """A refusal or a failure, said in one sentence that names the cause."""
