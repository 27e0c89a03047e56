"""The engine behind /check. It judges by the rules, and asks the poem model only for advice."""

from collections.abc import Callable, Sequence
from pathlib import Path

from pydantic import Field

from inkwright.engines.poem.prosody import chart
from inkwright.engines.poem.prosody.advice import Ranker
from inkwright.engines.poem.prosody.books import Book
from inkwright.engines.poem.prosody.checker import MAX_CHARACTERS, check
from inkwright.engines.poem.prosody.terms import BOOK_CHOICES, form_suggestions
from inkwright.engines.poem.script import to_model_script
from inkwright.engines.poem.writing.poet import Poet
from inkwright.engines.poem.writing.replacements import rank_replacements
from inkwright.engines.protocol import Generation, Prompt, Request
from inkwright.engines.text.blocklist import Blocklist
from inkwright.engines.traits import Traits
from inkwright.models.folder import SHIPPED


class CheckOptions(Prompt, frozen=True):
    text: str = Field(max_length=MAX_CHARACTERS, description="The poem, pasted as it is")
    form: str | None = Field(
        default=None,
        max_length=40,
        description="A form or tune to judge it as; by default, the one that it names or fits",
    )
    book: Book | None = Field(
        default=None, description="The rhyme book; by default, the one that its title names"
    )


class CheckEngine:
    name = "check"
    description = "Judge a poem's tones and rhyme"
    options = CheckOptions
    shipped_model = SHIPPED / "poem"
    traits = Traits(
        part_of="poem",
        settings=("book",),
        writes="zh",
        examples={"text:海内存知己，天涯若比邻": "judge a couplet, a poem or a lyric of your own"},
        choice_labels=BOOK_CHOICES,
        suggestions={"form": form_suggestions},
    )

    def load(self, folder: Path) -> Poet:
        return Poet(folder)

    def generate(self, model: Poet, request: Request[CheckOptions]) -> Generation:
        options = request.options
        blocklist = Blocklist.of(request.blocked_words, request.allowed_words)
        blocklist.require_clean(options.text)
        is_asked = "book" in options.model_fields_set
        verdict = check(
            options.text,
            options.form,
            options.book if is_asked else None,
            # To a server that prefers the old sounds, a 词 still goes by 词林正韵.
            usual_book=None if options.book == "平水韵" else options.book,
            rank=ranker(lambda: model, blocklist),
        )
        return Generation(text=chart.chart(verdict), details=chart.as_json(verdict))


def ranker(poet: Callable[[], Poet], blocklist: Blocklist | None = None) -> Ranker:
    """`poet` is not called for a poem that has no faults."""

    def rank(
        lines: Sequence[str], line: int, column: int, allowed: Callable[[str], bool], count: int
    ) -> list[str]:
        before, after = lines[line][:column], lines[line][column + 1 :]
        in_model_script = to_model_script("\n".join(lines)).split("\n")
        ranked = rank_replacements(poet(), in_model_script, line, column, allowed, count)
        return [c for c in ranked if not (blocklist and blocklist.forbids(before + c + after))]

    return rank
