"""Text whose characters remember which value they print."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

# Keeps a value on one line; it still parts words, as it does for a reader.
HARD_SPACE = "\u00a0"
_WORD = re.compile(r"\S+")


@dataclass(frozen=True, eq=False, slots=True)
class Tag:
    """One printing of a value. Without `value`, the value is the text as printed."""

    name: str
    row: int | None = None
    value: str | None = None


@dataclass(frozen=True, slots=True)
class Text:
    chars: str = ""
    tags: tuple[tuple[Tag, ...], ...] = ()

    def __len__(self) -> int:
        return len(self.chars)

    def __add__(self, other: "Text | str") -> "Text":
        other = tagged(other) if isinstance(other, str) else other
        return Text(self.chars + other.chars, self.tags + other.tags)

    def __radd__(self, other: str) -> "Text":
        return tagged(other) + self

    def __getitem__(self, part: slice) -> "Text":
        return Text(self.chars[part], self.tags[part])

    def prints(self, name: str) -> bool:
        return any(tag.name == name for tags in self.tags for tag in tags)

    def upper(self) -> "Text":
        chars = self.chars.upper()
        if len(chars) == len(self.chars):
            return Text(chars, self.tags)
        return join("", (tagged(c.upper(), *t) for c, t in zip(self.chars, self.tags, strict=True)))

    def split(self, separator: str) -> list["Text"]:
        parts, start = [], 0
        for part in self.chars.split(separator):
            parts.append(self[start : start + len(part)])
            start += len(part) + len(separator)
        return parts

    def words(self) -> Iterator[tuple[int, "Text"]]:
        """Each word with its offset."""
        return ((m.start(), self[m.start() : m.end()]) for m in _WORD.finditer(self.chars))


def tagged(chars: str, *tags: Tag) -> Text:
    return Text(chars, (tags,) * len(chars))


def join(separator: str, texts: Iterable[Text]) -> Text:
    """The texts that are not empty, in a row."""
    whole = Text()
    for text in filter(None, texts):
        whole = whole + separator + text if whole else text
    return whole
