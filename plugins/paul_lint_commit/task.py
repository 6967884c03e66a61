"""Decides whether an accepted task can be committed, and sees its commit through."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath
from typing import Literal

from paul_lint import (
    CONFIG_FILE,
    INLINE,
    STATE_FILE,
    Change,
    Conclusion,
    PaulError,
    TaskState,
    covers,
    list_paths,
)
from paul_lint_commit.message import message, trailer
from paul_lint_commit.repository import Repository

_MAX_OUTPUT = 2000


class _LeftUncommitted(Exception):
    """The reason why. The run goes on."""


def commit_task(conclusion: Conclusion, task: TaskState) -> None:
    if not (conclusion.changes and task.attempts):
        return
    try:
        repository = Repository.around(conclusion.job.project.root)
        if repository is None:
            raise _LeftUncommitted("the project is not in a git repository")
        _Commit(conclusion, task, repository).make()
    except _LeftUncommitted as reason:
        conclusion.notice("warning", f"{task.title} is left uncommitted: {reason}.")


class _Commit:
    def __init__(self, conclusion: Conclusion, task: TaskState, repository: Repository) -> None:
        self._conclusion, self._task, self._repository = conclusion, task, repository
        self._root = conclusion.job.project.root
        prefix = self._root.relative_to(repository.top)
        changes = {
            (prefix / change.path).as_posix(): change
            for change in conclusion.changes
            if not (change.ignored or os.path.isabs(change.path))
            and ".git" not in change.path.split("/")
        }
        self._left = _undeclared_to_leave(conclusion, task, list(changes.values()))
        left = {path for paths in self._left.values() for path in paths}
        self._changes = {path: c for path, c in changes.items() if c.path not in left}

    def make(self) -> None:
        repository = self._repository
        if operation := repository.operation():
            raise _LeftUncommitted(f"the repository is in the middle of a {operation}")
        if commit := repository.commit_saying(trailer(self._task)):
            # Since the crash, the person may have staged something of their own.
            self._finish(commit, spare=repository.staged(repository.tree(f"{commit}^")))
            return
        for why, paths in self._left.items():
            if paths:
                names = list_paths(sorted(paths))
                self._say("warning", f"does not declare {names}: left uncommitted, as {why}")
        with repository.draft() as draft:
            changes = self._committable(draft)
            self._refuse_others_work(changes)
            absent = {path for path, change in changes.items() if not change.after}
            draft.stage(changes.keys() - absent, absent)
            parent = repository.tree("HEAD")
            if not (news := draft.staged(parent)):
                self._say("info", "has nothing that git would commit")
                return
            self._refuse_staged_work(news, parent, draft.write_tree())
            described = [changes[path] for path in sorted(news)]
            with self._conclusion.watching() as by_hooks:
                refusal = draft.commit(message(self._conclusion.job.plan, self._task, described))
        committed = {change.path for change in described if refusal is None}
        self._answer_hooks([change for change in by_hooks if change.path not in committed])
        if refusal is not None:
            raise self._refused(refusal)
        self._changes = changes
        self._finish(repository.commit_saying(trailer(self._task)) or repository.resolve("HEAD"))

    def _answer_hooks(self, changes: list[Change]) -> None:
        """A hook that stashes or cleans, and then fails, takes uncommitted work with it."""
        conclusion = self._conclusion
        protected = [conclusion.state.plan, STATE_FILE, CONFIG_FILE]
        protected += [key for keys in conclusion.state.itinerary.protected.values() for key in keys]
        own = {change.path for change in self._changes.values()}
        harm = [
            change
            for change in changes
            if (change.discarded and change.before)
            or (change.path not in own and any(covers(key, change.path) for key in protected))
        ]
        conclusion.put_back(harm, "a commit hook must not change it")
        if harm:
            names = list_paths(change.path for change in harm)
            self._say("warning", f"ran a commit hook that harmed {names}, which was put back")
        if rest := [c.path for c in changes if c not in harm and not (c.ignored or c.path in own)]:
            names = list_paths(rest)
            self._say(
                "warning", f"saw {names} change during its commit; `undo` takes that back too"
            )

    def _committable(self, draft: Repository) -> dict[str, Change]:
        """Without what the task itself has made git ignore, or another repository holds."""
        nested = {p for p, change in self._changes.items() if _is_nested(self._root, change.path)}
        if nested:
            self._say(
                "warning",
                f"changed {self._names(nested)} in a nested repository, which is not committed",
            )
        ours = {path: change for path, change in self._changes.items() if path not in nested}
        ignored = draft.ignored(path for path, change in ours.items() if change.after)
        return {path: change for path, change in ours.items() if path not in ignored}

    def _refuse_others_work(self, changes: Mapping[str, Change]) -> None:
        if dirty := [path for path, change in changes.items() if change.dirty]:
            raise _LeftUncommitted(f"{self._names(dirty)} already held uncommitted work")
        if edited := [p for p, change in changes.items() if not self._conclusion.on_disk(change)]:
            raise _LeftUncommitted(f"{self._names(edited)} changed again after the task")

    def _refuse_staged_work(self, paths: set[str], parent: str, result: str) -> None:
        """A version that the agent staged on its way is superseded; one staged later is not."""
        repository, attempt = self._repository, self._task.attempts[-1]
        if repository.index_written() <= (attempt.decided or attempt.started):
            return
        if staged := paths & repository.staged(parent) & repository.staged(result):
            raise _LeftUncommitted(f"another version of {self._names(staged)} is staged")

    def _refused(self, output: str) -> PaulError:
        # Whole lines only: half of a secret would not be masked.
        if len(output) > _MAX_OUTPUT:
            output = output[-_MAX_OUTPUT:].partition("\n")[2]
        self._say("warning", f"was refused by git commit: {output.strip() or 'no reason given'}")
        return PaulError(
            f"{self._task.title} is done but not committed, because git or a commit hook refused. "
            "Its changes are still on disk. Mend the cause and run `paul-lint apply` again, or go "
            "on without commits with `paul-lint apply --no-commit`."
        )

    def _finish(self, commit: str, spare: Iterable[str] = ()) -> None:
        """Bring the user's index up to the commit, at the commit's paths only."""
        repository = self._repository
        paths = repository.paths_of(commit)
        strays = paths - self._changes.keys()
        if strays and commit == repository.resolve("HEAD"):
            with repository.draft() as draft:
                draft.reset(repository.tree(f"{commit}^"), strays)
                draft.amend()
            commit = repository.resolve("HEAD")
            self._say("warning", f"is committed without {self._names(strays)}, which a hook added")
        repository.reset("HEAD", paths - strays - set(spare))
        self._conclusion.committed(commit)

    def _say(self, level: Literal["info", "warning"], predicate: str) -> None:
        self._conclusion.notice(level, f"{self._task.title} {predicate}.")

    def _names(self, paths: Iterable[str]) -> str:
        return list_paths(sorted(self._changes[p].path if p in self._changes else p for p in paths))


def _undeclared_to_leave(
    conclusion: Conclusion, task: TaskState, changes: list[Change]
) -> dict[str, set[str]]:
    """By reason. A folder or a wide glob is not enough to declare a `.env*`."""
    named = [key for key in task.stop.files if PurePosixPath(key).name.startswith(".env")]
    secret = {c.path for c in changes if c.secret and not any(covers(k, c.path) for k in named)}
    copies = {c.path for c in changes if conclusion.copies_a_secret(c)}
    secret |= copies - set(task.stop.files)
    by_caller = conclusion.state.changed_by_caller(task.number)
    is_inline = task.attempts[-1].executor == INLINE
    doubtful = {c.path for c in changes if is_inline or c.path in by_caller} - secret
    return {
        "it may hold secrets": secret,
        "it may be your own work": {path for path in doubtful if not task.declares(path)},
    }


def _is_nested(root: Path, key: str) -> bool:
    return any(os.path.lexists(root / up / ".git") for up in PurePosixPath(key).parents[:-1])
