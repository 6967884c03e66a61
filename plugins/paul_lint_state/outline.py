"""The lines of a Markdown file, and the sections that its headings make."""

import re
from collections.abc import Iterator

_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_FENCE = re.compile(r"[ \t]*(`{3,}+(?!.*`)|~{3,})")


class Outline:
    def __init__(self, text: str) -> None:
        self.lines: list[str] = re.findall(r"[^\n]*\n|[^\n]+", text)
        """With their ends. An edit replaces a line's text, and may put several lines in it."""
        self.commented: set[int] = set()
        self._fenced: set[int] = set()
        self._headings: list[tuple[int, str]] = []
        fence, in_comment = "", False
        for at, line in enumerate(self.lines):
            if in_comment or (not fence and line.lstrip().startswith("<!--")):
                self.commented.add(at)
                in_comment = "-->" not in line
            elif marker := _FENCE.match(line):
                self._fenced.add(at)
                fence = "" if fence and marker[1].startswith(fence) else fence or marker[1]
            elif fence:
                self._fenced.add(at)
            elif heading := _HEADING.match(line):
                self._headings.append((at, heading[2].strip()))

    def is_prose(self, at: int) -> bool:
        return at not in self._fenced and at not in self.commented

    def sections(self, title: str) -> Iterator[range]:
        """The lines between each heading in which `title` is found and the next heading."""
        ends = [at for at, _ in self._headings[1:]] + [len(self.lines)]
        for (at, heading), end in zip(self._headings, ends, strict=False):
            if re.search(title, heading, re.IGNORECASE):
                yield range(at + 1, end)
