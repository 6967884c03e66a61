"""Applies saved ignore rules, by asking git about a scratch tree that holds only those rules."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path

from paul_lint.errors import PaulError
from paul_lint.process.programs import finish_git, start_git
from paul_lint.workspace.keys import below, encode_all, join, parent
from paul_lint.workspace.snapshot import Scope
from paul_lint.workspace.store import Store

# Running the tests writes this cache, and few projects without git think of ignoring it.
_ALWAYS = b"__pycache__/\n"
# A question this short fits in the pipe, so git and we never both wait to write.
_QUESTION_BYTES = 2048
_ANYWHERE = ".paul-lint-anywhere"

_Rules = tuple[tuple[str, str], ...]
"""The folder and the blob of each `.gitignore` that bears on a place."""
Verdicts = dict[tuple[str, _Rules, str], dict[str, bool]]
"""Git's earlier answers, by scope, rules and folder. A subfolder's name ends in a slash."""


class Ignores:
    """The rules of one scope. `rules_in` gives the blob of a folder's `.gitignore`."""

    def __init__(
        self,
        store: Store,
        folder: str,
        scope: Scope,
        rules_in: Callable[[str], str | None],
        verdicts: Verdicts,
        stack: ExitStack,
    ) -> None:
        self._store, self._folder, self._scope, self._rules_in = store, folder, scope, rules_in
        self._verdicts, self._stack = verdicts, stack
        self._rules: dict[str, _Rules] = {}
        self._planted: set[str] = set()
        self._identity = repr(scope)

    def among(self, folder: str, files: Sequence[str], folders: Sequence[str]) -> set[str]:
        """Which of a folder's files and subfolders are ignored."""
        return self._ignored(self._rules_for(folder), self._in_tree(folder), files, folders)

    def by_name(self, folders: Sequence[str]) -> set[str]:
        """Which folder names are ignored wherever they are, and not just for their parent."""
        rules, top = self._rules_for(self._folder), self._scope.prefix
        if self._ignored(rules, top, (), [_ANYWHERE]):
            return set()
        return self._ignored(rules, top + _ANYWHERE, (), folders)

    def _in_tree(self, key: str) -> str:
        return self._scope.prefix + below(self._folder, key)

    def _rules_for(self, key: str) -> _Rules:
        if key not in self._rules:
            is_top = key == self._folder
            above = tuple(self._scope.above.items()) if is_top else self._rules_for(parent(key))
            blob = self._rules_in(key)
            self._rules[key] = (*above, (self._in_tree(key), blob)) if blob else above
        return self._rules[key]

    def _ignored(
        self, rules: _Rules, folder: str, files: Sequence[str], folders: Sequence[str]
    ) -> set[str]:
        known = self._verdicts.setdefault((self._identity, rules, folder), {})
        names = [*files, *(f"{name}/" for name in folders)]
        batch, room = list[str](), _QUESTION_BYTES
        for name in (name for name in names if name not in known):
            batch.append(name)
            if (room := room - len(os.fsencode(folder + name)) - 4) < 0:
                known |= self._ask(rules, folder, batch)
                batch, room = [], _QUESTION_BYTES
        if batch:
            known |= self._ask(rules, folder, batch)
        return {name.rstrip("/") for name in names if known[name]}

    @cached_property
    def _tree(self) -> Path:
        tree = Path(self._stack.enter_context(self._store.scratch_folder()), "tree")
        tree.mkdir()
        return tree

    @cached_property
    def _process(self) -> subprocess.Popen[bytes]:
        scope, excludes = self._scope, self._tree.with_name("excludes")
        own = self._store.file(scope.excludes).read_bytes() if scope.excludes else b""
        excludes.write_bytes(_ALWAYS + own)
        process = start_git(
            self._tree,
            *("-c", f"core.excludesFile={excludes}", "-c", f"core.ignoreCase={scope.ignore_case}"),
            *("check-ignore", "--no-index", "--stdin", "-z", "--verbose", "--non-matching"),
            env=self._store.git_env(GIT_WORK_TREE=self._tree, GIT_FLUSH="1"),
        )
        return self._stack.enter_context(process)

    def _lay_out(self, rules: _Rules, folder: str, names: list[str]) -> None:
        for holder, blob in rules:
            if holder not in self._planted:
                self._planted.add(holder)
                (self._tree / holder).mkdir(parents=True, exist_ok=True)
                saved = self._store.file(blob).read_bytes()
                (self._tree / holder / ".gitignore").write_bytes(saved)
        for name in (name for name in names if name.endswith("/")):
            # A rule that ends in a slash only matches what git finds to be a folder.
            with suppress(FileExistsError, NotADirectoryError):
                os.makedirs(self._tree / folder / name)

    def _ask(self, rules: _Rules, folder: str, names: list[str]) -> dict[str, bool]:
        self._lay_out(rules, folder, names)
        question, answer = self._process.stdin, self._process.stdout
        assert question and answer
        # The dot keeps a name such as `:x` from being read as pathspec magic.
        question.write(encode_all([f"./{join(folder, name.rstrip('/'))}" for name in names]))
        question.flush()
        data = b""
        while data.count(b"\0") < 4 * len(names):
            if not (more := os.read(answer.fileno(), 1 << 16)):
                finish_git(self._process)
                raise PaulError("git check-ignore ended early.")
            data += more
        matches = zip(names, data.split(b"\0")[2::4], strict=True)
        return {name: pattern[:1] not in (b"", b"!") for name, pattern in matches}
