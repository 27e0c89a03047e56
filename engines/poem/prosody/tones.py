"""The two tones that meter knows. They are bits, so a choice of both is their union."""

LEVEL, OBLIQUE = 1, 2  # 平, 仄
EITHER = LEVEL | OBLIQUE  # 中

MARKS = {LEVEL: "平", OBLIQUE: "仄", EITHER: "中"}
_TONES = {mark: tone for tone, mark in MARKS.items()}


def as_tones(marks: str) -> tuple[int, ...]:
    return tuple(_TONES[mark] for mark in marks)


def opposite(tone: int) -> int:
    return EITHER ^ tone


def is_beat(line: str, column: int) -> bool:
    """节奏点: the end of each pair of characters, and of the line, is where tone matters."""
    return column % 2 == 1 or column == len(line) - 1
