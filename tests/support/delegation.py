"""Small plans and jobs for the tests of routing, scheduling and prompts."""

from hypothesis import strategies as st

import paul_lint_parallel
import paul_lint_prompt
import paul_lint_routing
from paul_lint import Executor, Job, Plugins, Project, hookimpl, parse_plan
from paul_lint.run.stages import Options

CHECKPOINT = """<task type="checkpoint:human-verify" gate="blocking">
  <what-built>All of it</what-built>
  <how-to-verify>Look at it.</how-to-verify>
</task>"""

# Each spelling, with the files of an imaginary project that it stands for.
SPELLINGS = {
    **{f"f{n}.txt": {f"f{n}"} for n in range(12)},
    "./f0.txt": {"f0"},
    "F1.TXT": {"f1"},
    "lib/../f2.txt": {"f2"},
    "lib/a.py": {"a"},
    "lib/b.py": {"b"},
    "lib/deep/c.md": {"c"},
    "lib/": {"a", "b", "c"},
    "lib/deep": {"c"},
    "lib/*.py": {"a", "b"},
    "lib/{a,z}.py": {"a"},
    "*.md": {"c"},
}
FILE_LISTS = st.lists(st.sampled_from(sorted(SPELLINGS)), max_size=3)


def real_files(spellings):
    return {file for spelling in spellings for file in SPELLINGS[spelling]}


def task(files, action="Fill it in.", name="Work", verify="true", done="It is done"):
    return f"""<task type="auto">
  <name>{name}</name>
  <files>{files}</files>
  <action>{action}</action>
  <verify>{verify}</verify>
  <done>{done}</done>
</task>"""


class _Agent(Executor):
    def __init__(self, name, present):
        self.name, self.present = name, present

    def installed(self):
        return self.present


class _Agents:
    def __init__(self, installed):
        self.installed = installed

    @hookimpl
    def paul_executors(self):
        return [_Agent(name, name in self.installed) for name in ("claude", "codex", "acme")]


def job(root, *tasks, mode="auto", installed=("claude", "codex"), config="", sections="", jobs=4):
    plugins = {
        "routing": paul_lint_routing,
        "parallel": paul_lint_parallel,
        "prompt": paul_lint_prompt,
        "agents": _Agents(installed),
    }
    body = "\n\n".join(tasks)
    text = f"---\ndelegation: {mode}\n---\n\n{sections}\n\n<tasks>\n\n{body}\n\n</tasks>\n"
    plan = parse_plan(text, root / ".paul/phases/01-x/01-01-PLAN.md")
    return Job(plan, Project(root, Plugins(plugins), config.encode()), Options(jobs=jobs))
