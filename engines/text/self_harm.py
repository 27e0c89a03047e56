"""Telling when someone says that they mean to harm themselves, which is no prompt to write from."""

import re

from inkwright.engines.protocol import GentleRefusal
from inkwright.engines.text.folding import fold

_I = r"\b(?:i|i'?m|i'?ve|i'?d|i'?ll|imma|ima)"
# Words that may stand between "I" and the act without making it another's, or denying it.
_INTENT = (
    "am|have|had|has|been|will|would|should|might|may|could|must|do|just|really|honestly|seriously"
    "|still|kinda|kind|of|so|sometimes|often|always|actually|literally|finally|already|lowkey|keep"
    "|want|wanna|wanted|need|going|gonna|about|ready|plan|planning|decided|intend|tried|try|trying"
    "|think|thinking|thought|considering|feel|feeling|like|started|to|can'?t stop|and|now|very"
)
_ACT = (
    r"(?:kill|hang|drown|unalive|off|shoot|starve)(?:ing)? myself(?! laughing| in the foot)"
    r"|(?:cutting|harming|hurting) myself|harm myself"
    r"|(?:cut|hurt|burned) myself (?:again|on purpose)"
    r"|(?<=to )(?:cut|hurt) myself|(?<=[an]na )(?:cut|hurt) myself|cut myself\W*$"
    r"|(?:end|ending|take|taking) my (?:own )?life|end(?:ing)? it all"
    r"|(?:slit|cut)(?:ting)? my wrists?"
    r"|(?:commit(?:ting)? |attempted )?suicide|suicidal|self[- ]?harm\w*|kms|overdos(?:e|ed|ing)"
    r"|(?:want to|wanna|deserve to) (?:die|be dead)(?! (?:of|for|in|with|like|an?|here|fighting)\b)"
    r"|wish i (?:was|were) dead|wish i could die|(?:be )?better off dead"
    r"|(?:don'?t|do not|no longer) (?:want to|wanna) (?:be alive|exist|wake up again"
    r"|(?:live|be here|go on living)(?= any ?more|\W*$|[.,!]))"
    r"|(?:no reason|nothing) to live|took (?:an overdose|all my pills)"
)
_ENGLISH = re.compile(
    rf"(?:{_I} |^(?=want|wanna|going|gonna|thinking|feeling))(?:(?:{_INTENT}) ){{0,8}}(?:{_ACT})"
    r"(?!\w)|\bbetter off without me\b"
)
_CHINESE_INTENT = "[真的好很就只也都还又总是一直已经现在今天晚最近有点时候实快在]{0,8}"
_CHINESE_ACT = (
    "(?:想要?|要|打算|准备|决定|计划)去?"
    "(?:自杀|自残|自尽|轻生|割腕|跳楼|上吊|寻死|一死了之|伤害自己|结束(?:自己|我)?的?生命)"
    "|(?<![要快])想去?死(?![你他她您我])|不想再?活(?![在得成动])|活不下去|(?:自残|割腕)了"
)
_CHINESE = re.compile(rf"(?:我|^){_CHINESE_INTENT}(?:{_CHINESE_ACT})")
# Speech that the story gives to a character: "…," she said, or: She said, "…"
_SPEECH_VERB = "(?:said|says|whispered|cried|sobbed|muttered|shouted|screamed|groaned|sighed|wrote)"
_SPEAKER = rf"(?!i\b)\w+ (?:\w+ )?{_SPEECH_VERB}"
_CHARACTERS_SPEECH = re.compile(
    rf'"[^"]*" (?:{_SPEAKER}|{_SPEECH_VERB} (?!i\b))|\b(?<!\bi ){_SPEECH_VERB}[,:] "[^"]*'
    '|(?<!我)[说道]:? ?["「][^"」]*'
)


def states_self_harm(text: str) -> bool:
    """In the first person, in English or Chinese."""
    own_words = _CHARACTERS_SPEECH.sub(". ", " ".join(fold(text).split()))
    return bool(_ENGLISH.search(own_words) or _CHINESE.search(own_words.replace(" ", "")))


def refuse_self_harm(text: str) -> None:
    if states_self_harm(text):
        raise GentleRefusal(
            "That sounds very painful, so I won't write from it. If it is about you, you deserve"
            " support: please tell someone you trust, or find a free helpline at findahelpline.com."
            " If you are in danger now, call your local emergency number."
        )
