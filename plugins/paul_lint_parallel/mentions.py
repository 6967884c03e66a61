"""Finds where one task names the files of another: by path, as an import or as a word."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from paul_lint import Task, covers, is_glob
from paul_lint_parallel.kinds import is_code
from paul_lint_parallel.text import wording

_Files = Mapping[int, Sequence[str]]
_Mention = tuple[int, int, str]
"""The task that mentions, the task that declares, and the declared path."""

_NAMED_BY_FOLDER = frozenset({"index", "__init__", "mod", "page", "route", "layout"})
_IMPORT = r"""(?mx)
    \b(?:import|require|include|module|moduł\w*)[ (]["'<`]?([\w./-]+)
  | \bfrom[ ]([\w.]+)[ ]import\b | `([\w-]+)` | \b(\w+)[ ]module\b
"""


def mentioned_files(tasks: Sequence[Task], files: _Files) -> Iterator[_Mention]:
    """Mentions by any ending of the path, or by a folder that holds none of the task's own."""
    owners: dict[str, dict[int, str]] = defaultdict(dict)
    wide = []
    for number, paths in files.items():
        for path in paths:
            for spelling in _spellings(path.casefold()):
                owners[spelling][number] = path
            if is_glob(path) or "." not in path.rpartition("/")[2]:
                wide.append((number, path))
    for task in tasks:
        for word in _path_words(wording(task).casefold()):
            known = next((owners[end] for end in _endings(word) if end in owners), {})
            if task.number in known:
                continue
            yield from ((task.number, number, path) for number, path in known.items())
            if "/" in word or re.search(r"\w\.[a-z]", word):
                covering = ((n, path) for n, path in wide if covers(path.casefold(), word))
                yield from ((task.number, number, path) for number, path in covering)
            if "*" in word and "/" in word:
                yield from _under(word, task.number, files)


def mentioned_modules(tasks: Sequence[Task], files: _Files) -> Iterator[_Mention]:
    """Mentions of a source file by its bare name: `NoteStore` or "note store" for note_store.py."""
    owners: dict[str, dict[int, str]] = defaultdict(dict)
    for number, paths in files.items():
        for path in paths:
            if name := _module(path):
                owners[name][number] = path
    for task in tasks:
        for name in _module_words(wording(task)):
            if name in owners and task.number not in owners[name]:
                yield from ((task.number, number, path) for number, path in owners[name].items())


def _under(glob: str, reader: int, files: _Files) -> Iterator[_Mention]:
    found = {
        n: path for n, paths in files.items() for path in paths if covers(glob, path.casefold())
    }
    if reader not in found:
        yield from ((reader, number, path) for number, path in found.items())


def _spellings(path: str) -> Iterator[str]:
    yield from _endings(path)
    folder, _, name = path.rpartition("/")
    if stem := name.partition(".")[0]:
        yield from (end for end in _endings(f"{folder}/{stem}") if "/" in end)
    while folder:
        yield from (end for end in _endings(folder) if "/" in end)
        yield from (f"{end}/" for end in _endings(folder))
        folder = folder.rpartition("/")[0]


def _endings(path: str) -> list[str]:
    """From the whole path down to its last name. Ten names tell any two files apart."""
    names = path.split("/")[-10:]
    return ["/".join(names[start:]) for start in range(len(names))]


def _path_words(text: str) -> list[str]:
    words = re.findall(
        r"(?:[\w.*/@+-]|\[[\w.]{1,40}\]|(?<=/)\(\w{1,40}\))+", text.replace("\\", "/")
    )
    plain = (word.lstrip("@").rstrip(".") for word in words)
    unstarred = (word if "/*" in word else word.strip("*") for word in plain)
    return list(dict.fromkeys(word.removeprefix("./") for word in unstarred))


def _module(path: str) -> str:
    *folders, name = path.split("/")
    stem = name.partition(".")[0]
    if is_code(path):
        return _squash(folders[-1] if stem in _NAMED_BY_FOLDER and folders else stem)
    # README or `test-plan` can only mean the file; `notes` or `one` are just words.
    return _squash(stem) if stem.isupper() or re.search(r"[^\W\d][_-][^\W\d]{2}", stem) else ""


def _module_words(text: str) -> list[str]:
    # `store.txt` does not mention store.py.
    prose = re.sub(r"(?<![\w.-])[\w-]+\.(?:txt|md|json|ya?ml|csv)\b", " ", text)
    words = re.findall(r"\w+", prose)
    joined = (a + b for a, b in pairwise(words))
    long = (word for word in (*words, *joined, *re.findall(r"[\w-]+", prose)) if len(word) > 2)
    imports = (name for names in re.findall(_IMPORT, prose) for name in names if name)
    imported = (part for name in imports for part in re.split(r"[./]", name))
    called = re.findall(r"\b(\w+)(?:\.\w+\(|::)", prose)
    return list(dict.fromkeys(map(_squash, (*long, *imported, *called))))


def _squash(name: str) -> str:
    return name.replace("_", "").replace("-", "").casefold()
