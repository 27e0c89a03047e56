"""Finding a story's next words in what a larger model answers.

A chat model adds remarks and repeats its prompt. A base model wraps its lines as its books did,
and drifts into the rest of a web page.
"""

import re
from itertools import pairwise, takewhile

from inkwright.engines.prose.words import WORD, words_of
from inkwright.engines.text.matching import IDEOGRAPH
from inkwright.models.prose.tokenizers import straighten

_UNSPACED = re.compile(f"[{IDEOGRAPH}，。！？：；、「」『』]")
_SHORTEST_ECHO = 3  # Words. Fewer may repeat the story's end by chance, unless they are all of it.
_RETELLING = 5  # Words of the story's start, by which a paraphrase of it is known.
_LONGEST = 12_000  # Characters: ample for the story, if it is repeated, and the longest answer.
_MOST_NOISE, _SPARE_FIGURES = 0.1, 6  # More figures and symbols than this are no story.
_WRAPPED_WIDTHS = range(45, 101)

_THINKING = re.compile(r"\A.*</think>|<think>.*", re.S)
_ABOUT_THE_TEXT = (
    r"\b(?:story|continuation|passage|text|version|revision|narrative|scene|excerpt|prompt"
    r"|sentence)\b"
)
_PREAMBLE = re.compile(
    rf"""\A(?:\s*(?:
        (?:sure|certainly|of\ course|okay|absolutely)[,!.]\s*(?:\n|(?=here\b|I'd|I'll|I\ can))
      | (?:here(?:'s|\ is|\ you)|I(?:'d|'ll|\ can|\ will|\ would)|let's|let\ me|continuing)
        [^\n:]{{0,100}}?(?:{_ABOUT_THE_TEXT}|\bcontinue\b)[^\n:]{{0,100}}(?::|\n)
      | (?:好的|当然|當然|以下是)[^\n]{{0,40}}(?:续写|續寫|故事)[^\n：]{{0,20}}[：\n]
      | \**(?:continuation|story|assistant)\**:\**
      | (?:\#|title:|```|-{{3}})[^\n]*\n
      | \*\*[^\n*]+\*\*\ *\n
    ))+\s*""",
    re.I | re.X,
)
# A line that begins so is no part of the story, and neither is anything after it.
_NOT_STORY = re.compile(
    rf"""^[^\S\n]*(?:
        [#>|\[<{{@©•=+] | [-*]\s | \(?\d+[.)]\s | \(?[a-d]\)\s
      | [^\w\s"'.…「『](?:\ *[^\w\s]){{2,}}\ *$
      | \**(?:chapter|part|book)\ (?:\d+|[ivxl]+|one|two|three)(?:[.:*]|\ *$) | \**the\ end\W*$
      | \(?\**(?:note|notes|author|source|tags?|title|question|answer|q|a|moral|summary
           |user|human|assistant|system|word\ count|comments?|categor(?:y|ies))\**:
      | (?:posted\ (?:by|on|in)|filed\ under|share\ this|read\ more|related\ posts
           |leave\ a\ (?:reply|comment)|copyright|advertisement|to\ be\ continued)\b
      | \(?(?:I\ hope\ (?:this|you\ (?:enjoy|like))|let\ me\ know|would\ you\ like\ me
           |feel\ free\ to|do\ you\ want\ me\ to\ continue)\b
      | (?:this|the\ above)\ (?:\w+\ )?{_ABOUT_THE_TEXT}\ (?:is|was\ written|[a-z]{{3,}}s)\b
      | (?:in\ this|your|a\ possible|here's\ a\ revised)\ (?:\w+\ )?{_ABOUT_THE_TEXT}
      | I(?:'m\ sorry,\ but\ I)?\ ?(?:can't|cannot|won't|am\ unable\ to)
           \ (?:continue|write|help|assist|fulfill?|provide|create|generate)\b[^\n.]{{0,40}}?
           (?:{_ABOUT_THE_TEXT}|\b(?:request|content|with\ that|with\ this)\b)
    )""",
    re.I | re.X | re.M,
)
# A paragraph that opens with a figure, or a short one with no closing mark, is a heading.
_HEADING = re.compile(r"\n *\n *(?:\d|[^\n]{0,60}\w *\n *\n)")
# The story also ends at any of these, wherever they stand.
_DEBRIS = re.compile(
    r"""https?://|\bwww\.|(?<!\S)\S+@\w|\b\w+\.(?:com|org|net)\b|</?[a-z!|]|\[/?INST|```|\ufffd
    |&\#?\w+;|all\ rights\ reserved|project\ gutenberg|click\ here|\bas\ an\ AI\b
    |(?<=[.!?"]\ )\d{1,3}(?:\.|\ ")  # A page or verse number.
    """,
    re.I | re.X,
)
_NOT_OF_PROSE = re.compile(r"[\d#$%&+/<=>@\\^`{|}~\[\]]")
_EMPHASIS = re.compile(r"\*+|(?<![^\W_])_+|_+(?![^\W_])|\[\d+\]")
_SENTENCE_END = re.compile(r"""[.!?…:。！？]["'」』)]*$""")
_WORD_ENDING = re.compile(r"(?:n't|'(?:s|d|ll|re|ve|m|t)|s|es|ed|ing|ly)\b")
_NEW_SENTENCE = re.compile(r"(?:The|An?|It|He|She|They|We|There|In|As|Once|When|But)\b")


def continuation_in(answer: str, story: str, instruction: str) -> str:
    """Plain paragraphs, one to a line, which begin with whatever joins them to `story`."""
    text = straighten(_THINKING.sub("", answer)[:_LONGEST]).replace("\r\n", "\n")
    text = "".join(c if c.isprintable() or c == "\n" else " " * c.isspace() for c in text)
    story = straighten(story)
    text = text.lstrip().removeprefix(instruction) if instruction in text[:200] else text
    if len(story) > 2 and text.startswith(story):  # As llama.cpp's chat API gives it.
        text = text.removeprefix(story)
    else:
        text = _without_echo(_PREAMBLE.sub("", text), story)
    text = text.partition(instruction[:24])[0]
    for pattern in (_NOT_STORY, _HEADING, _DEBRIS):
        if found := pattern.search(text):
            text = text[: found.start()]
    prose = _unwrapped(_EMPHASIS.sub("", text))
    if len(_NOT_OF_PROSE.findall(prose)) > _MOST_NOISE * len(prose) + _SPARE_FIGURES:
        return ""
    return _joined(story, prose, gap=_leading_space(text))


def _without_echo(text: str, story: str) -> str:
    """Less the story's last words, or all of them, if it begins by repeating those."""
    told, found = words_of(story), list(WORD.finditer(text))
    said = [word[0].casefold() for word in found]
    for count in range(min(len(told), len(said)), 0, -1):
        if said[:count] == told[-count:] and count >= min(_SHORTEST_ECHO, len(told)):
            rest = text[found[count - 1].end() :]
            if story[-1].isalnum():
                return re.sub(r"\A(?:\.{3}|…)", "", rest)
            return rest.lstrip(".,;:!?…\"'。，！？」』")  # The story has its own marks.
    is_retelling = len(told) >= _RETELLING and said[:_RETELLING] == told[:_RETELLING]
    return "" if is_retelling else text


def _leading_space(text: str) -> str:
    return "".join(takewhile(str.isspace, text))


def _unwrapped(text: str) -> str:
    """A line break ends a paragraph only at a blank line, or after a sentence on a short line."""
    paragraphs: list[str] = []
    for block in re.split(r"\n\s*\n", text.strip()):
        lines = [" ".join(line.split()) for line in block.split("\n")]
        is_wrapped = not all(map(_SENTENCE_END.search, lines[:-1]))
        paragraphs.append(lines[0])
        for before, line in pairwise(lines):
            is_full = is_wrapped and len(before) in _WRAPPED_WIDTHS and not line.startswith('"')
            if _SENTENCE_END.search(before) and not is_full:
                paragraphs.append(line)
            else:
                paragraphs[-1] += _space_between(before, line) + line
    return "\n".join(paragraphs)


def _joined(story: str, text: str, gap: str) -> str:
    """Most servers trim a chat model's answer, so the lack of a `gap` says little."""
    text = re.sub(r"\A(?:\.{3}|…) ?", "", text)
    if not WORD.search(text):
        return ""
    if _SENTENCE_END.search(story):
        if text[0] == '"' and story.rpartition("\n")[2].count('"') % 2 and not text[1:2].isalpha():
            return text  # It closes the story's quotation.
        is_new_paragraph = "\n" in gap or (not gap and text[0] == '"')
        return ("\n" if is_new_paragraph else _space_between(story, text)) + text.lstrip(".,;:!? ")
    last_sentence = re.split(r"[.!?\n]", story)[-1]
    begins_again = text[0].isupper() and words_of(text)[:1] == words_of(last_sentence)[:1]
    if story[-1].isalpha() and gap != " " and (begins_again or _NEW_SENTENCE.match(text)):
        return f"… {text}"  # It has left the story's sentence unfinished.
    is_attached = text[0] in ".,;:!?)—-" or _WORD_ENDING.match(text) or re.match('" |"$', text)
    is_opened = re.search(r"""(?:[(—-]|(?<!\S)["'])\Z""", story)
    return text if is_opened or (is_attached and not gap) else _space_between(story, text) + text


def _space_between(before: str, after: str) -> str:
    return "" if _UNSPACED.search(before[-1:] + after[:1]) else " "
