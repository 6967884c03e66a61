"""The evaluation step: repairs each changed file, or rejects the attempt."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import PurePosixPath

from paul_lint import Change, Entry, Evaluation, Evidence, git
from paul_lint_encoding.diagnosis import Diagnosis, diagnose
from paul_lint_encoding.edit import Fault
from paul_lint_encoding.languages import language_of
from paul_lint_encoding.policy import policy_for

CHECK = "encoding"
MAX_BYTES = 8 * 1024 * 1024
_LISTED_LINES = 10
_MARKDOWN = frozenset({".md", ".mdx", ".markdown", ".mdc", ".rst", ".adoc"})
# These can be short enough, or plain enough, to pass for text.
_BINARY = frozenset(
    ".pdf .ps .eps .rtf .bin .dat .der .key .pickle .pkl .pb .msgpack .cbor .enc .gpg .sig"  # noqa: SIM905
    " .png .jpg .jpeg .gif .webp .ico .mp3 .mp4 .mov .wav .zip .gz .xz .tar .jar .wasm .exe .dll"
    " .so .ttf .otf .woff .woff2 .db .sqlite .parquet .docx .xlsx .pptx".split()
)
# A patch holds other files' bytes, line ends included.
_VERBATIM = frozenset({".patch", ".diff"})


class Guard:
    def __init__(self, evaluation: Evaluation) -> None:
        self.evaluation = evaluation
        self.project = evaluation.job.project
        action = evaluation.task.text("action") if evaluation.task else ""
        self.policy = policy_for(
            "\n\n".join((action, *evaluation.progress.guidance)), language_of(self.project)
        )
        self.changes = list(evaluation.changes)

    def run(self) -> None:
        for change in self.changes:
            for evidence in self._check(change):
                self.evaluation.add(evidence)

    def _check(self, change: Change) -> Iterator[Evidence]:
        suffix = PurePosixPath(change.path).suffix.lower()
        before, after = change.before or self._moved_from(change), change.after
        if not after or after.kind != "file" or suffix in _BINARY or suffix in _VERBATIM:
            return
        if before and before.kind != "file":
            before = None
        if before and before.blob == after.blob:
            return
        if max(self.evaluation.size(entry) for entry in (before or after, after)) > MAX_BYTES:
            message = (
                f"{change.path} is over {MAX_BYTES >> 20} MB, so its encoding was not checked."
            )
            yield Evidence(CHECK, "unverified", message, path=change.path)
            return
        diagnosis = self._diagnose(change, before, after, markdown=suffix in _MARKDOWN)
        if diagnosis.repaired is not None and not self.evaluation.repair(
            change, diagnosis.repaired
        ):
            message = (
                f"{change.path} has {', '.join(diagnosis.repairs)}, left as the edit may be yours."
            )
            yield Evidence(CHECK, "unverified", message, path=change.path)
        elif diagnosis.repaired is not None:
            message = (
                f"Repaired the encoding of {change.path}: undid {', '.join(diagnosis.repairs)}."
            )
            yield Evidence(CHECK, "warning", message, path=change.path)
        elif diagnosis.faults:
            yield _rejection(change, diagnosis.faults)

    def _diagnose(
        self, change: Change, before: Entry | None, after: Entry, markdown: bool
    ) -> Diagnosis:
        old, new = self.evaluation.read(before) if before else None, self.evaluation.read(after)
        diagnosis = diagnose(old, new, self.policy, markdown)
        if diagnosis.clean:
            return diagnosis
        from paul_lint_encoding.conventions import with_conventions

        policy = with_conventions(self.policy, self.project.root / change.path)
        if policy is None or (not change.before and after.blob in self._existing_blobs):
            return Diagnosis()
        return diagnosis if policy == self.policy else diagnose(old, new, policy, markdown)

    def _moved_from(self, change: Change) -> Entry | None:
        """The earlier content of a new file: that of the one deleted file with its name."""
        entries = self._deleted.get(PurePosixPath(change.path).name, [])
        return entries[0] if len(entries) == 1 else None

    @cached_property
    def _deleted(self) -> dict[str, list[Entry]]:
        by_name: dict[str, list[Entry]] = {}
        for change in self.changes:
            if change.before and not change.after:
                by_name.setdefault(PurePosixPath(change.path).name, []).append(change.before)
        return by_name

    @cached_property
    def _existing_blobs(self) -> set[str]:
        """Content that the project had before. A new file that holds it was copied or renamed."""
        listed = git(self.project.root, "ls-files", "--stage", "-z", check=False).stdout
        entries = (
            entry.split("\t", 1) for entry in listed.decode(errors="replace").split("\0")[:-1]
        )
        changed = {change.path for change in self.changes}
        tracked = {stage.split()[1] for stage, path in entries if path not in changed}
        return tracked | {change.before.blob for change in self.changes if change.before}


def _rejection(change: Change, faults: tuple[Fault, ...]) -> Evidence:
    def describe(fault: Fault) -> str:
        quote = "" if change.secret or not fault.quote else f": {fault.quote}"
        return f"{change.path}:{fault.line} {fault.problem}{quote}"

    more = f" (at least {len(faults)} lines are damaged)" if len(faults) > 1 else ""
    advice = "Write the text again with its letters intact, in the encoding that the file had."
    if not change.before:
        advice = "Write the text again with its letters intact, in UTF-8."
    detail = "\n".join(map(describe, faults[1:_LISTED_LINES]))
    return Evidence(CHECK, "reject", f"{describe(faults[0])}{more}. {advice}", detail, change.path)
