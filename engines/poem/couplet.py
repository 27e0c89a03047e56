"""The couplet engine (对联), which writes with the poem engine's models."""

import re
from pathlib import Path

from inkwright.engines.poem.engine import CHOICE_LABELS, PoemEngine
from inkwright.engines.poem.gloss import gloss
from inkwright.engines.poem.options import CoupletOptions, InscriptionOptions, Phrase
from inkwright.engines.poem.prosody import chart
from inkwright.engines.poem.prosody.book import tones
from inkwright.engines.poem.prosody.books import find_book
from inkwright.engines.poem.prosody.couplets import couplet
from inkwright.engines.poem.prosody.judging import judge
from inkwright.engines.poem.prosody.tones import LEVEL
from inkwright.engines.poem.script import converted, to_model_script
from inkwright.engines.poem.understanding.account import account
from inkwright.engines.poem.understanding.directions import CUT, read_directions
from inkwright.engines.poem.understanding.glossary import by_chinese
from inkwright.engines.poem.understanding.theme import theme_of
from inkwright.engines.poem.writing.brief import (
    Brief,
    book_asked,
    chinese_runs,
    script_for,
    subjects_asked,
)
from inkwright.engines.poem.writing.compose import bends
from inkwright.engines.poem.writing.poet import Poet
from inkwright.engines.poem.writing.verses import screened, write_verses
from inkwright.engines.protocol import Generation, Request
from inkwright.engines.text.blocklist import Blocklist
from inkwright.engines.traits import Traits
from inkwright.han import HAN_RUN
from inkwright.models.errors import InkwrightError
from inkwright.models.verse.themes import Themes

_USUAL_LENGTH, _MOST_HEADS = 7, 4
_LABEL = re.compile(r"^\s*(?:上[联聯][:：是]?|.{0,4}下[联聯][:：,， ])")
_A_REQUEST = re.compile("[写寫来來作做]?一?[副幅]|[对對楹][联聯]|(?=[春挽寿壽婚][联聯])")
# An upper line with one of these is meant for a door, at New Year or a wedding.
_FESTIVE = re.compile("[福壽喜財祥瑞慶囍]|[新迎]春|春[回滿到臨]|[舊新]歲|新年|爆竹|桃符|萬事")


class CoupletEngine:
    name = "couplet"
    description = "Answer the upper line of a Chinese couplet, or write both lines on a theme"
    options = CoupletOptions
    shipped_model = PoemEngine.shipped_model
    traits = Traits(
        part_of="poem",
        settings=("script", "book", "creativity"),
        writes="zh",
        examples={
            "theme:new year": "both lines, to hang by a door",
            "text:海阔凭鱼跃": "a lower line that answers yours",
        },
        choice_labels=CHOICE_LABELS,
        chart_label="Tones",
        views={"Meaning": gloss},
        picture_options=InscriptionOptions,
    )

    def load(self, folder: Path) -> Poet:
        return Poet(folder)

    def generate(self, model: Poet, request: Request[CoupletOptions]) -> Generation:
        blocklist = screened(request)
        brief = _read_brief(request.options, model.themes, blocklist)
        assert brief.template
        verses = write_verses(model, brief, blocklist, request)
        half = len(verses.lines) // 2
        upper, lower = "，".join(verses.lines[:half]), "，".join(verses.lines[half:])
        verdict = judge(verses.lines, brief.template, brief.book)
        is_answer = brief.mode == "opening"
        return Generation(
            lead=f"{upper}\n" if is_answer else "",
            text=lower if is_answer else f"{upper}\n{lower}",
            summary=chart.description(verdict),
            notes=[*brief.notes, *bends(verdict)],
            chart=chart.chart(verdict),
            details={"upper": upper, "lower": lower, "is_red": brief.theme.is_glad},
        )

    def picture(
        self, generation: Generation, with_pinyin: bool, dedication: str = "", signature: str = ""
    ) -> bytes:
        from inkwright.engines.poem.picture.pair import draw_couplet  # Pillow is slow to import.

        upper, lower, is_red = (generation.details[key] for key in ("upper", "lower", "is_red"))
        return draw_couplet(upper, lower, with_pinyin, is_red, dedication, signature)


def _read_brief(options: CoupletOptions, themes: Themes, blocklist: Blocklist) -> Brief:
    upper, about = _LABEL.sub("", options.text).strip(), options.theme or ""
    if _is_a_theme(upper):
        upper, about = "", f"{upper} {about}"
    said = read_directions(_A_REQUEST.sub(CUT, about))
    chosen_script = said.script or options.script
    script = chosen_script or script_for(upper + about)
    clauses = chinese_runs(converted(upper, script) if chosen_script else upper) if upper else []
    length = 5 if said.form and said.form.startswith("五") else _USUAL_LENGTH
    template = couplet(list(map(len, clauses)) or [length])

    pieces = clauses or (_heads(said.own) if said.mode == "acrostic" else [])
    subjects, standard = subjects_asked(said, themes), to_model_script(upper, script)
    is_festive = bool(_FESTIVE.search(standard))
    theme = theme_of(subjects, themes, blocklist.forbids, "", bool(said.own), is_festive)
    return Brief(
        template=template,
        book=find_book(book_asked(options, said), template),
        theme=theme,
        script=script,
        is_script_chosen=chosen_script is not None,
        mode="opening" if clauses else "theme",
        placed=[Phrase(piece, line) for line, piece in enumerate(pieces)],
        keywords=[] if pieces else theme.keywords[:1],
        notes=account(theme, [], script, CUT in said.rest),
    )


def _heads(typed: str) -> list[str]:
    """Half for each line (嵌名). A name of three characters does without its surname."""
    if not 2 <= len(typed) <= _MOST_HEADS:
        raise InkwrightError("A couplet's lines can begin with a name of two to four characters.")
    half = len(typed) // 2
    return [typed[-2 * half : -half], typed[-half:]]


def _is_a_theme(text: str) -> bool:
    """Nobody means "wedding", 春节 or 猫 as an upper line, which ends on an oblique tone."""
    if not HAN_RUN.search(text) or re.search("[对對楹春挽寿壽婚][联聯]", text):
        return True
    entry = by_chinese().get(converted(text, "simplified")) if len(text) < 4 else None
    return bool(entry and (entry.title or tones(find_book().read(text, False)[-1]) == LEVEL))
