"""The private folder that holds a run's bytes, named as git would name them."""

import hashlib
import os
import shutil
import stat
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO

from paul_lint.errors import PaulError
from paul_lint.process.programs import finish_git, git, start_git
from paul_lint.workspace import objects

NO_USER_CONFIG = {
    "GIT_ATTR_NOSYSTEM": "1",
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_COUNT": "0",
    "GIT_CONFIG_PARAMETERS": "",
}
_CHUNK = 1 << 20
# Like `git gc --auto`, this is judged from one of the 256 folders.
_MANY_LOOSE = 3000

# Git must see every change of a file's status, and its bytes as they are.
_CONFIG = """\
[core]
repositoryformatversion = {version}
filemode = false
trustctime = true
checkstat = default
compression = 0
protectNTFS = false
protectHFS = false
{extensions}"""
_ATTRIBUTES = "* -text -crlf -eol -filter -ident !working-tree-encoding\n"


class Store:
    """Bytes read from disk are plain files in `blobs/`; committed ones are objects in `git/`."""

    def __init__(self, folder: Path, choose_algorithm: Callable[[], str]) -> None:
        self.folder = folder
        self.git_dir = folder / "git"
        self._blobs, self._tmp = folder / "blobs", folder / "tmp"
        self._choose_algorithm = choose_algorithm

    @cached_property
    def algorithm(self) -> str:
        """The hash that names blobs: the project's own, so that its objects can be shared."""
        self.open()
        return (self.folder / "algorithm").read_text()

    @cached_property
    def _digest(self) -> "Callable[[bytes], hashlib._Hash]":
        return hashlib.sha1 if self.algorithm == "sha1" else hashlib.sha256

    @property
    def new_file_mode(self) -> int:
        """Read off a file, because asking for the umask changes it for every thread."""
        self.open()
        return stat.S_IMODE((self.folder / "algorithm").stat().st_mode)

    def open(self, *, sweep: bool = False) -> None:
        """Create the store if need be. `sweep` clears what a killed process left half-written."""
        if not (marker := self.folder / "algorithm").exists():
            self._create(algorithm := self._choose_algorithm())
            self.write(marker, algorithm.encode())
        if sweep:
            shutil.rmtree(self._tmp, ignore_errors=True)
            self._tmp.mkdir(exist_ok=True)

    def _create(self, algorithm: str) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for name in ("blobs", "snapshots", "tmp", "git/objects/pack", "git/refs", "git/info"):
            (self.folder / name).mkdir(parents=True, exist_ok=True)
        extensions = "" if algorithm == "sha1" else f"[extensions]\nobjectformat = {algorithm}\n"
        config = _CONFIG.format(version=int(bool(extensions)), extensions=extensions)
        (self.git_dir / "config").write_text(config)
        (self.git_dir / "HEAD").write_text("ref: refs/heads/main\n")
        (self.git_dir / "info" / "attributes").write_text(_ATTRIBUTES)

    def git_env(self, **more: str | Path) -> dict[str, str]:
        """Points git at the store, and away from every configuration and hook of the user's."""
        places = {"GIT_DIR": self.git_dir, **more}
        return NO_USER_CONFIG | {name: str(value) for name, value in places.items()}

    def scratch_file(self) -> IO[bytes]:
        return tempfile.TemporaryFile(dir=self._tmp)

    def scratch_folder(self) -> "tempfile.TemporaryDirectory[str]":
        return tempfile.TemporaryDirectory(dir=self._tmp)

    @contextmanager
    def _staging(self) -> Iterator[Path]:
        path = self._tmp / os.urandom(8).hex()
        try:
            yield path
        finally:
            path.unlink(missing_ok=True)

    def write(self, path: Path, data: bytes) -> None:
        """Put a whole file in the store, or none."""
        with self._staging() as staging:
            staging.write_bytes(data)
            staging.replace(path)

    @property
    def latest(self) -> str:
        """The id of the last snapshot, if any."""
        pointer = self.folder / "latest"
        return pointer.read_text() if pointer.exists() else ""

    @latest.setter
    def latest(self, name: str) -> None:
        if (pointer := self.folder / "latest").exists():
            # Ids have one length. Renaming over a file would make ext4 wait for the device.
            with pointer.open("r+b") as file:
                file.write(name.encode())
        else:
            self.write(pointer, name.encode())

    def name(self, data: bytes) -> str:
        return self._digest(b"blob %d\0%s" % (len(data), data)).hexdigest()

    def add(self, data: bytes, known: str | None = None) -> str:
        """Keep `data` and return its name. `known` names a blob that is in `git/` already."""
        blob = self.name(data)
        path = self._path(blob)
        # A power cut can leave a blob short.
        if blob != known and not (path.exists() and path.stat().st_size == len(data)):
            self.write(path, data)
        return blob

    def add_file(self, file: IO[bytes], known: str | None = None) -> str:
        """Like `add`, in constant memory. The copy is hashed, as the original may be growing."""
        start = file.read(_CHUNK)
        if len(start) < _CHUNK:
            return self.add(start, known)
        with self._staging() as staging:
            with staging.open("wb") as copy:
                copy.write(start)
                shutil.copyfileobj(file, copy, _CHUNK)
            if (blob := self._name_of(staging)) != known:
                staging.replace(self._path(blob))
        return blob

    def _name_of(self, path: Path) -> str:
        digest = self._digest(b"blob %d\0" % path.stat().st_size)
        with path.open("rb") as file:
            return hashlib.file_digest(file, lambda: digest).hexdigest()

    def verify(self, blobs: Set[str]) -> None:
        """Make sure that each blob is there and whole, before any file is replaced."""
        self.unpack(blobs)
        for blob in blobs:
            if self._name_of(self._path(blob)) != blob:
                raise self._damaged(blob)

    def _damaged(self, blob: str) -> PaulError:
        return PaulError(f"The snapshots in {self.folder} are damaged: {blob} is lost.")

    def _path(self, blob: str) -> Path:
        return self._blobs / blob

    def file(self, blob: str) -> Path:
        """A plain file that holds the blob."""
        if not (path := self._path(blob)).exists():
            self.unpack([blob])
        return path

    def unpack(self, blobs: Iterable[str]) -> None:
        """Make plain files of those `blobs` that only git holds, with one process for all."""
        wanted = [blob for blob in set(blobs) if not self._path(blob).exists()]
        if not wanted:
            return
        with self.scratch_file() as names:
            names.write("\n".join(wanted).encode())
            names.seek(0)
            process = start_git(self.folder, "cat-file", "--batch", env=self.git_env(), stdin=names)
        with process:
            assert process.stdout
            for blob in wanted:
                self._receive(blob, process.stdout)
            finish_git(process)

    def in_git(self, blobs: Iterable[str]) -> set[str]:
        """Those of `blobs` that the linked objects hold."""
        asking = ("cat-file", "--batch-check=%(objectname)", "--buffer")
        names = "\n".join(blobs).encode()
        answers = git(self.folder, *asking, stdin=names, env=self.git_env()).stdout.decode()
        return {line for line in answers.splitlines() if " " not in line}

    def _receive(self, blob: str, stream: IO[bytes]) -> None:
        header = stream.readline().split()
        if len(header) != 3:
            raise self._damaged(blob)
        left = int(header[2])
        with self._staging() as staging:
            with staging.open("wb") as copy:
                while left and (chunk := stream.read(min(left, _CHUNK))):
                    left -= copy.write(chunk)
            if left or not stream.read(1):
                raise self._damaged(blob)
            staging.replace(self._path(blob))

    @contextmanager
    def borrowing(self, source: Path) -> Iterator[bool]:
        """Link a repository's objects. Yields True if that goes on until the block ends.

        That is so when many are loose, as each takes longer than `git status` does for a file.
        """
        places = (str(source), f"{self.git_dir}/objects")
        if len(objects.names_in(f"{source}/17")) * 256 < _MANY_LOOSE:
            objects.link_all(*places)
            yield False
            return
        script = (sys.executable, "-I", "-S", objects.__file__, *places)
        with subprocess.Popen(script, stderr=subprocess.DEVNULL) as process:
            yield True
        if process.returncode:
            objects.link_all(*places)

    def loose_objects(self) -> set[str]:
        folders = objects.folders_of(f"{self.git_dir}/objects")
        return {folder[-2:] + name for folder in folders for name in objects.names_in(folder)}
