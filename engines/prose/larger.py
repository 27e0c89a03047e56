"""Carrying a story on with a larger model, which the operator runs."""

from inkwright.engines.prose.cleaning import continuation_in
from inkwright.engines.prose.passages import write_by_passages
from inkwright.engines.prose.scene import ContinueOptions, Scene
from inkwright.engines.protocol import Generation, Request
from inkwright.models.remote import RemoteModel, UnusableAnswer

# A base model reads this as the heading of a story, and a chat model as its task.
_INSTRUCTION = "Here is a {kind}, in plain prose. Carry it on from exactly where it stops."
_KINDS = {None: "story", "scifi": "science fiction story", "everyday": "story of everyday life"}
_CONTEXT_BYTES = 4000  # In English, this and the longest answer fit a window of 2,048 tokens.
_TOKENS_A_WORD, _SPARE_TOKENS = 1.6, 30  # Enough to finish the sentence that passes the length.


def continue_remotely(model: RemoteModel, request: Request[ContinueOptions]) -> Generation:
    scene = Scene(request)
    instruction = _INSTRUCTION.format(kind=_KINDS.get(scene.genre, f"{scene.genre} story"))

    def complete(story: str, words: int, draft: int) -> str:
        # Single line breaks would set it to wrapping its own lines.
        shown = _ending(story).replace("\n", "\n\n")
        answer = model.complete(
            instruction,
            shown,
            tokens=round(_TOKENS_A_WORD * words) + _SPARE_TOKENS,
            temperature=request.options.creativity,
            seed=request.seed + draft,
            deadline=request.deadline,
        )
        return continuation_in(answer, shown, instruction)

    if (text := write_by_passages(scene, complete)) is None:
        raise UnusableAnswer("It wrote nothing that could be used.")
    return scene.continued(text)


def _ending(story: str) -> str:
    """As much as fits, from the start of a word."""
    ending = story.encode()[-_CONTEXT_BYTES:].decode(errors="ignore")
    return story if ending == story else ending[ending.find(" ", 0, 40) + 1 :]
