"""From sources to distinct poems, with an account of all that is not one."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice

from inkwright.engines.corpus.documents import MIN_DOCUMENTS, Corpus
from inkwright.engines.corpus.files import Source
from inkwright.engines.corpus.layouts import Fit, Layout
from inkwright.engines.corpus.reader import CorpusReader, Extract
from inkwright.engines.corpus.records import MAX_TITLE_CHARACTERS
from inkwright.engines.poem import verse
from inkwright.engines.poem.corpus import couplets, prose
from inkwright.engines.poem.corpus.layouts import LAYOUTS, detect, poems_in, with_rows_rejoined
from inkwright.engines.poem.corpus.sections import Section, SectionSplitter, closed_up
from inkwright.engines.poem.corpus.titles import TitlePicker
from inkwright.engines.poem.script import Script, script_of, to_model_script
from inkwright.language import say
from inkwright.models.errors import InkwrightError
from inkwright.models.verse.layout import lines_of

MAX_POEM_CHARACTERS = 2_500

_SAMPLE = 500
_MOST_HEADINGS = 5  # Above one poem. More than that may be verse that was taken for headings.
_BARE_LINE_END = re.compile(r"\n(?<=\w\n)")


def read_poems(sources: Sequence[Source], field: str | None = None) -> Corpus:
    """Distinct poems in the model's script, without authors or notes."""
    return _PoemReader(sources, field).read()


class _PoemReader(CorpusReader):
    layouts = LAYOUTS

    def __init__(self, sources: Sequence[Source], field: str | None) -> None:
        super().__init__(sources, field)
        self._seen: set[int] = set()
        self._script: Script | None = None  # Of the file in hand.
        self._halves: list[tuple[Source, list[str]]] = []  # Files that wait for their partners.
        self._too_long = say("longer than {most:,} characters", most=MAX_POEM_CHARACTERS)

    def read_source(self) -> None:
        source = self.source
        self._script = script_of(source.text[: 10 * _SAMPLE])
        extracts = self.extracts(prose.holds_verse, partial(couplets.without_labels, self.skips))
        head = list(islice(extracts, _SAMPLE))
        if len(head) == 1 and self._took_halves(head[0]):
            return
        rows = chain.from_iterable([*extract.rows[: 2 * _SAMPLE], ""] for extract in head)
        splitter = SectionSplitter(list(islice(rows, 2 * _SAMPLE)), self.skips)
        sections: Iterator[Section]
        sections = chain.from_iterable(map(splitter.sections, chain(head, extracts)))
        if source.layout not in ("lines", "couplets"):
            sections = with_rows_rejoined(sections)
        sample = list(islice(sections, _SAMPLE))
        fit = detect(sample, not splitter.habits.can_tell_titles, not self.has_many_files)
        layout = self.choose_layout(Fit("couplets") if couplets.are_labelled(source.text) else fit)
        if prose.opens_with_a_preface(sample):
            self.skips.lose(say("prefaces and other prose"), "\n".join(sample.pop(0).rows))
        picker = TitlePicker([section.headings for section in sample])
        for section in chain(sample, sections):
            self._gather(section, layout, picker)

    def finish(self) -> None:
        self._pair_halves()
        poems = self.corpus.documents
        if not poems and self._too_long in self.skips.lost:
            raise InkwrightError(
                "Every poem here is over {most:,} characters: put a blank line between poems,"
                " and punctuation or a space between lines.",
                most=MAX_POEM_CHARACTERS,
            )
        if not poems:
            raise InkwrightError(
                "No Chinese verse was found: for prose, or for verse and lyrics in another"
                " language, use the continue engine."
            )
        sample = poems[:: len(poems) // _SAMPLE + 1]
        if 2 * sum(map(len, filter(prose.is_classical_prose, sample))) > sum(map(len, sample)):
            raise InkwrightError(
                "This is prose, not Chinese verse: the poem engine learns verse,"
                " and the continue engine prose."
            )
        self.corpus.unit = say("{count:poem|poems}", count=len(poems))

    def _gather(self, section: Section, layout: Layout, picker: TitlePicker) -> None:
        title = self._title(section.headings, picker, has_verse=bool(section.blocks))
        if prose.has_own_preface(section, title):
            self.skips.lose(say("prefaces and other prose"), "\n".join(section.blocks.pop(0)))
        for headings, text in poems_in(section, layout):
            own_title = self._title(headings, TitlePicker([headings])) if headings else title
            self._keep(text, own_title, is_couplet=layout == "couplets")

    def _title(self, headings: list[str], picker: TitlePicker, has_verse: bool = True) -> str:
        """The other headings are counted as left out, and so are all that have no verse."""
        headings = picker.with_author_apart(headings)
        title = picker.pick(headings) if has_verse else ""
        title = title if len(title) <= MAX_TITLE_CHARACTERS else ""
        skip = self.skips.lose if len(headings) > _MOST_HEADINGS else self.skips.add
        place = headings.index(title) if title in headings else None
        for number, heading in enumerate(headings):
            if heading and number != place:
                skip(say("authors and other headings"), heading)
        return title

    def _keep(self, text: str, title: str, is_couplet: bool) -> None:
        skips, whole = self.skips, f"{text} {title}"
        if len(text) > MAX_POEM_CHARACTERS:
            return skips.lose(self._too_long, whole)
        poem = text.replace("\n", "")
        if not verse.is_clean(poem) or _BARE_LINE_END.search(text):
            text = skips.remove(say("notes and commentary"), verse.NOTE, text)
            if verse.has_lost_character(text):
                return skips.lose(say("with a lost character"), whole)
            poem = verse.tidy(text)
        if prose.is_preface(poem, title):
            return skips.lose(say("prefaces and other prose"), whole)
        is_couplet = is_couplet and verse.is_clean(poem) and couplets.are_whole([poem])
        if not (is_couplet or verse.is_verse(poem)):  # A couplet's lines may be of any length.
            return skips.lose(say("not Chinese verse"), whole)
        poem = to_model_script(poem, self._script)
        if (words := hash("".join(lines_of(poem)))) in self._seen:
            return skips.add(say("repeated"), whole)
        self._seen.add(words)
        return self.add(poem, title)

    def _took_halves(self, extract: Extract) -> bool:
        """With no punctuation to go by, a short half would otherwise pass for a title."""
        if self.source.layout not in (None, "couplets") or not all(extract.rows[1:MIN_DOCUMENTS]):
            return False
        if not couplets.are_bare([closed_up(row) for row in extract.rows[:_SAMPLE]][:-1]):
            return False
        rows = [closed_up(row) for row in extract.rows if row]
        may_alternate = len(rows) % 2 == 0 and not self.has_many_files
        if may_alternate and couplets.are_partners(rows[::2], rows[1::2]):
            self._keep_couplets(rows[::2], rows[1::2])
        elif couplets.are_halves(rows):
            self._halves.append((self.source, rows))
        else:
            return False
        self.choose_layout(Fit("couplets"))
        return True

    def _keep_couplets(self, uppers: list[str], lowers: list[str]) -> None:
        for upper, lower in zip(uppers, lowers, strict=True):
            self._keep(couplets.couplet(upper, lower), "", is_couplet=True)

    def _pair_halves(self) -> None:
        """Data sets of couplets keep the upper halves in one file, and the lower in another."""
        while self._halves:
            self.source, rows = self._halves.pop(0)
            for place, (_, others) in enumerate(self._halves):
                uppers, lowers = sorted([rows, others], key=couplets.level_share)
                if len(uppers) == len(lowers) and couplets.are_partners(uppers, lowers):
                    del self._halves[place]
                    self._keep_couplets(uppers, lowers)
                    break
            else:
                if not self.has_many_files and not self.corpus.documents:
                    raise InkwrightError(
                        "{name} has only half-couplets: add the file with the other halves.",
                        name=self.source.name,
                    )
                self.skips.lose(say("files of half-couplets"), "\n".join(rows))
