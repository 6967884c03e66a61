import pytest

from paul_lint import Plugins, Project, lint_plan, parse_plan

PLUGINS = Plugins.load()


@pytest.fixture
def project(tmp_path):
    (tmp_path / ".paul/phases/01-example").mkdir(parents=True)
    return Project(tmp_path, PLUGINS)


@pytest.fixture
def lint(project):
    """Lints a text as one of the project's plans, with every default rule."""

    def lint(text, name="01-example/01-01-PLAN.md"):
        return lint_plan(parse_plan(text, project.root / ".paul/phases" / name), project)

    return lint
