"""Hard-links a repository's objects, so that they outlive its `git gc` or its removal.

It also runs as a script, on another processor, so it imports nothing of paul-lint's.
"""

import os
import sys
from contextlib import suppress


def folders_of(objects: str) -> list[str]:
    """The folders that hold packs or loose objects, with those of alternates."""
    pending, seen, found = [objects], set(), list[str]()
    while pending:
        source = os.path.realpath(pending.pop())
        if source in seen or not os.path.isdir(source):
            continue
        seen.add(source)
        found += [f"{source}/{n}" for n in os.listdir(source) if len(n) == 2 or n == "pack"]
        with suppress(FileNotFoundError), open(f"{source}/info/alternates", "rb") as file:
            pending += [os.path.join(source, os.fsdecode(n)) for n in file.read().splitlines() if n]
    # A concurrent `git gc` writes its pack before it takes the loose objects away.
    return sorted(found, key=lambda folder: folder.endswith("/pack"))


def names_in(folder: str) -> list[str]:
    with suppress(FileNotFoundError):
        return [n for n in os.listdir(folder) if n.isalnum() or n.endswith((".pack", ".idx"))]
    return []


def link_all(objects: str, store: str) -> None:
    """What is already in `store` stays. What vanishes meanwhile is found missing later."""
    for source in folders_of(objects):
        os.makedirs(target := f"{store}/{os.path.basename(source)}", exist_ok=True)
        for name in names_in(source):
            try:
                os.link(f"{source}/{name}", f"{target}/{name}")
            except (FileExistsError, FileNotFoundError):
                pass
            except OSError:
                _copy(f"{source}/{name}", f"{target}/{name}")


def _copy(source: str, target: str) -> None:
    import shutil

    if not os.path.exists(target):
        with suppress(FileNotFoundError):
            os.replace(shutil.copyfile(source, f"{target}.{os.getpid()}"), target)


if __name__ == "__main__":
    link_all(*sys.argv[1:])
