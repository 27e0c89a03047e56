"""The network's contexts along a draft, so that the draft can go back to an earlier token."""

from inkwright.models.prose.model import Context

# A context has 50 KB, and a draft seldom goes back far. So only some of the older ones are kept.
_RECENT, _SPACING = 32, 8


class Trail:
    """Every list of `tokens` is the draft as it stands, or the start of it."""

    def __init__(self, first: Context) -> None:
        self._contexts = {0: first}

    def read_last(self, tokens: list[int]) -> None:
        self._contexts[len(tokens)] = self.context_after(tokens[:-1]).after(tokens[-1])
        if (older := len(tokens) - _RECENT) % _SPACING:
            self._contexts.pop(older, None)

    def context_after(self, tokens: list[int]) -> Context:
        if len(tokens) not in self._contexts:
            self.read_last(tokens)
        return self._contexts[len(tokens)]
