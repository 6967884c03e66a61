import pytest

from paul_lint import FileRef, Plugins, Project, Supervisor, Task, Text
from paul_lint.testing.scripted import write_files


class Bench:
    """Reads and runs verify blocks in a scratch folder."""

    def __init__(self, root):
        self.root = root
        self.plugins = Plugins.load()

    def write(self, files):
        write_files(self.root, files)

    def read(self, text, *, config="", name="Work", files=(), **fields):
        project = Project(self.root, self.plugins, config.encode())
        bodies = {tag: Text(body) for tag, body in fields.items()}
        task = Task(1, "auto", name, bodies, tuple(map(FileRef, files)))
        return project.hook.paul_checklist(text=text, task=task, project=project)

    def run(self, text, **options):
        supervisor = Supervisor(root=self.root, token="verify-tests", timeout=30)
        return self.read(text, **options).run(supervisor.run)

    def verdicts(self, text, **options):
        return " ".join(evidence.verdict for evidence in self.run(text, **options))


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)
