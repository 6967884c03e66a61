"""Arithmetic on keys. The project's own folder is the empty key."""

import os
from collections.abc import Iterator


def is_outside(key: str) -> bool:
    return os.path.isabs(key) if os.name == "nt" else key.startswith("/")


def join(folder: str, name: str) -> str:
    return f"{folder.rstrip('/')}/{name}" if folder else name


def below(folder: str, key: str) -> str:
    """The part of `key` that follows `folder`."""
    return key[len(folder) :].lstrip("/")


def name_of(key: str) -> str:
    return key.rpartition("/")[2]


def parent(key: str) -> str:
    folder, slash, _ = key.rpartition("/")
    is_top = "/" not in folder and is_outside(key)
    return folder + slash if is_top else folder


def parents(key: str) -> Iterator[str]:
    """The folders above `key`, nearest first, up to the project or the top of the disk."""
    while key != (key := parent(key)):
        yield key


def lineage(key: str) -> Iterator[str]:
    yield key
    yield from parents(key)


def decode_all(output: bytes) -> list[str]:
    """The fields of git's NUL-terminated output."""
    return os.fsdecode(output).split("\0")[:-1]


def encode_all(fields: list[str]) -> bytes:
    return os.fsencode("".join(f"{field}\0" for field in fields))
