"""One of PAUL's files as text, with what is needed to save it as it was saved."""

import codecs
from dataclasses import dataclass


class UnknownShape(Exception):
    """A file cannot be updated safely. The message completes "It was left alone: "."""


@dataclass(frozen=True)
class Document:
    text: str
    """Without its BOM; line ends are as saved."""
    bom: bytes = b""

    @classmethod
    def read(cls, data: bytes) -> "Document":
        try:
            return cls(data.decode("utf-8-sig"), codecs.BOM_UTF8 * data.startswith(codecs.BOM_UTF8))
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise UnknownShape(f"line {line} is not UTF-8") from error

    @property
    def line_end(self) -> str:
        """The commonest one, for new lines."""
        return "\r\n" if self.text.count("\r\n") * 2 > self.text.count("\n") else "\n"

    def saving(self, text: str) -> bytes:
        return self.bom + text.encode()
