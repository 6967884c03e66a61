"""Scratch folders and repositories, and an account of their files that owes nothing to git."""

import os
import stat
import subprocess
from pathlib import Path


def sh(folder, script):
    """Run a shell script as a person or an agent would, and return its output."""
    done = subprocess.run(["bash", "-euc", script], cwd=folder, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return os.fsdecode(done.stdout)


def write(folder, files):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def repository(folder, files, init=""):
    """A repository on `main` with `files` committed."""
    folder.mkdir(parents=True, exist_ok=True)
    write(folder, files)
    sh(folder, f"git init -q -b main {init}; git add -A; git commit -q --allow-empty -m start")
    return folder


def tree(folder, *, folders=False, git=False):
    """Each file's mode and bytes and each link's target; optionally folders, and `.git`."""
    found = {}
    for top, subfolders, files in os.walk(folder):
        if not git:
            subfolders[:] = [name for name in subfolders if name != ".git"]
        for name in (*subfolders, *files):
            path = Path(top, name)
            key, mode = path.relative_to(folder).as_posix(), path.lstat().st_mode
            if stat.S_ISLNK(mode):
                found[key] = ("link", os.readlink(path))
            elif stat.S_ISREG(mode) and (git or name != ".git"):
                found[key] = (oct(stat.S_IMODE(mode)), path.read_bytes())
            elif stat.S_ISDIR(mode) and folders:
                found[key] = ("folder", oct(stat.S_IMODE(mode)))
    return found
