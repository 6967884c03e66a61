"""Holds a program's output in bounded memory and disk, however much it prints."""

import contextlib
import os
from collections import deque
from pathlib import Path
from typing import BinaryIO

TAIL_BYTES = 1 << 20
LINE_BYTES = 12 << 20
TRANSCRIPT_BYTES = 8 << 20


class Tail:
    """The last `TAIL_BYTES` of a stream."""

    def __init__(self) -> None:
        self._chunks: deque[bytes] = deque()
        self._size = 0

    def add(self, chunk: bytes) -> None:
        self._chunks.append(chunk)
        self._size += len(chunk)
        while self._size - len(self._chunks[0]) >= TAIL_BYTES:
            self._size -= len(self._chunks.popleft())

    def data(self) -> bytes:
        return b"".join(self._chunks)[-TAIL_BYTES:]

    def text(self) -> str:
        return self.data().decode(errors="replace")


class Lines:
    """Cuts a stream into lines without their ends. A line is cut off at `LINE_BYTES`."""

    def __init__(self) -> None:
        self._open = bytearray()

    def add(self, chunk: bytes) -> list[str]:
        """The lines that `chunk` completes. An empty chunk is the end of the stream."""
        if not chunk:
            return [self._close()] if self._open else []
        first, newline, rest = chunk.partition(b"\n")
        self._open += first[: LINE_BYTES - len(self._open)]
        if not newline:
            return []
        closed = self._close()
        whole, newline, last = rest.rpartition(b"\n")
        self._open += last
        text = (whole + newline).decode(errors="replace").replace("\r\n", "\n")
        return [closed, *text.split("\n")[:-1]]

    def _close(self) -> str:
        line, self._open = self._open, bytearray()
        return line.decode(errors="replace").removesuffix("\r")


class Transcript:
    """Appends output to a private file: up to `TRANSCRIPT_BYTES`, and then only the end.

    It is a convenience, so a disk that refuses it does not stop the program.
    """

    def __init__(self, path: Path | None) -> None:
        self._file: BinaryIO | None = None
        self._room = 0
        self._overflow = Tail()
        self._overflowed = 0
        if path is not None:
            with contextlib.suppress(OSError):
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._file = open(path, "ab", 0, opener=_private)  # noqa: SIM115
                self._room = max(0, TRANSCRIPT_BYTES - self._file.tell())

    def add(self, chunk: bytes) -> None:
        if self._file is None:
            return
        kept, rest = chunk[: self._room], chunk[self._room :]
        self._room -= len(kept)
        if kept:
            with contextlib.suppress(OSError):
                self._file.write(kept)
        if rest:
            self._overflow.add(rest)
            self._overflowed += len(rest)

    def close(self) -> None:
        if self._file is None:
            return
        end = self._overflow.data()
        with contextlib.suppress(OSError), self._file:
            if left_out := self._overflowed - len(end):
                self._file.write(f"\n[{left_out} bytes left out]\n".encode())
            self._file.write(end)


def _private(name: str, flags: int) -> int:
    return os.open(name, flags, 0o600)
