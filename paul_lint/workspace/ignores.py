"""Applies saved ignore rules, by asking git about a scratch tree that holds only those rules."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from paul_lint.errors import PaulError
from paul_lint.process.programs import finish_git, start_git
from paul_lint.workspace.keys import below, encode_all, join, lineage
from paul_lint.workspace.snapshot import Scope
from paul_lint.workspace.store import Store

# Running the tests writes this cache, and few projects without git think of ignoring it.
_ALWAYS = b"__pycache__/\n"
# A question this short fits in the pipe, so git and we never both wait to write.
_QUESTION_BYTES = 2048
_ANYWHERE = ".paul-lint-anywhere"


class Ignores:
    """The rules of one scope. `rules_in` gives the blob of a folder's `.gitignore`."""

    def __init__(
        self,
        store: Store,
        folder: str,
        scope: Scope,
        rules_in: Callable[[str], str | None],
        stack: ExitStack,
    ) -> None:
        self._store, self._folder, self._scope, self._rules_in = store, folder, scope, rules_in
        scratch = Path(stack.enter_context(store.scratch_folder()))
        self._tree, self._prepared = scratch / "tree", set[str]()
        self._tree.mkdir()
        excludes = store.file(scope.excludes).read_bytes() if scope.excludes else b""
        (scratch / "excludes").write_bytes(_ALWAYS + excludes)
        for above, blob in scope.above.items():
            self._plant(above, blob)
        self._prepare(folder)
        self._process = stack.enter_context(
            start_git(
                self._tree,
                *("-c", f"core.excludesFile={scratch / 'excludes'}"),
                *("-c", f"core.ignoreCase={scope.ignore_case}"),
                *("check-ignore", "--no-index", "--stdin", "-z", "--verbose", "--non-matching"),
                env=store.git_env(GIT_WORK_TREE=self._tree, GIT_FLUSH="1"),
            )
        )

    def among(self, folder: str, names: Sequence[str], folders: Sequence[str]) -> set[str]:
        """Which of a folder's files and subfolders are ignored."""
        self._prepare(folder)
        return self._ask_in(self._in_tree(folder), names, folders)

    def by_name(self, folders: Sequence[str]) -> set[str]:
        """Which folder names are ignored wherever they are, and not just for their parent."""
        if self._ask_in(self._scope.prefix, (), [_ANYWHERE]):
            return set()
        return self._ask_in(self._scope.prefix + _ANYWHERE, (), folders)

    def _in_tree(self, key: str) -> str:
        return self._scope.prefix + below(self._folder, key)

    def _prepare(self, folder: str) -> None:
        for key in lineage(folder):
            if key in self._prepared:
                return
            self._prepared.add(key)
            if blob := self._rules_in(key):
                self._plant(self._in_tree(key), blob)
            if key == self._folder:
                return

    def _plant(self, folder: str, blob: str) -> None:
        (self._tree / folder).mkdir(parents=True, exist_ok=True)
        with suppress(IsADirectoryError):
            (self._tree / folder / ".gitignore").write_bytes(self._store.file(blob).read_bytes())

    def _ask_in(self, folder: str, names: Sequence[str], folders: Sequence[str]) -> set[str]:
        for name in folders:
            # A rule that ends in a slash only matches what git finds to be a folder.
            with suppress(FileExistsError, NotADirectoryError):
                os.makedirs(self._tree / folder / name)
        ignored: set[str] = set()
        batch: list[str] = []
        room = _QUESTION_BYTES
        for name in (*names, *folders):
            batch.append(name)
            room -= len(os.fsencode(folder + name)) + 4
            if room < 0:
                ignored |= self._ask(folder, batch)
                batch, room = [], _QUESTION_BYTES
        return ignored | self._ask(folder, batch)

    def _ask(self, folder: str, names: list[str]) -> set[str]:
        question, answer = self._process.stdin, self._process.stdout
        assert question and answer
        # The dot keeps a name such as `:x` from being read as pathspec magic.
        question.write(encode_all([f"./{join(folder, name)}" for name in names]))
        question.flush()
        data = b""
        while data.count(b"\0") < 4 * len(names):
            if not (more := os.read(answer.fileno(), 1 << 16)):
                finish_git(self._process)
                raise PaulError("git check-ignore ended early.")
            data += more
        patterns = data.split(b"\0")[2::4]
        verdicts = zip(names, patterns, strict=True)
        return {name for name, pattern in verdicts if pattern and not pattern.startswith(b"!")}
