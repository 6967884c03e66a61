"""Every code block of the manual is checked, in the way that fits its kind."""

import json
import re
import shlex
import subprocess
import sys

import pytest
import yaml

from paul_lint import Plugins, find_bash, hookspecs
from paul_lint.cli.main import full_parser
from support.manual import EXAMPLES, PAGES, ROOT, blocks

# The blocks of rules.md are the rules' own examples, which tests/lint runs.
BLOCKS = [block for page in PAGES if page.name != "rules.md" for block in blocks(page)]
EXAMPLE_FILES = [path for kind in ("py", "toml") for path in EXAMPLES.rglob(f"*.{kind}")]
CASE_HEADER = r"# (\S+\.paul\.yaml)\n"
NEVER_RUN = ("cd", "mkdir", "cp", "export", "source", "git", "pip", "pipx", "uv", "pre-commit")
"""They install things or set up a folder. Their lines are only checked for syntax."""


@pytest.mark.parametrize("block", BLOCKS, ids=str)
def test_block(block, example):
    check = check_for(block)
    assert check, f"No test covers this {block.language or 'plain'} block. Add one to {__file__}."
    check(block, example)


def check_for(block):
    is_command = re.match(r"(\$ |python |paul-lint )", block.text)
    if block.language in ("sh", "bash", "console") or (block.language == "text" and is_command):
        return run_commands
    if block.language == "yaml":
        starts = {
            r"# \.paul/paul-lint\.yaml\n": load_configuration,
            CASE_HEADER: run_cases,
            r"(#.*\n)*repos:": validate_pre_commit,
        }
        return next((check for start, check in starts.items() if re.match(start, block.text)), None)
    by_language = {"markdown": lint_plan, "python": match_file, "toml": match_file}
    return by_language.get(block.language) or ILLUSTRATIONS.get(block.page.name)


def load_configuration(block, project):
    project.configure(block.text)
    for command in ("rules", "plugins"):
        result = project.run("-p", "size_limit.py", command)
        assert result.exit_code == 0, result.output


def run_cases(block, project):
    name = re.match(CASE_HEADER, block.text)[1]
    project.write({name: block.text})
    done = in_subprocess(project, "paul_lint", "test", "-p", "size_limit.py", name)
    assert done.returncode == 0 and " passed" in done.stdout, done.stdout + done.stderr


def validate_pre_commit(block, project):
    project.write({".pre-commit-config.yaml": block.text})
    done = in_subprocess(project, "pre_commit", "validate-config", ".pre-commit-config.yaml")
    assert done.returncode == 0, done.stdout
    ours = {hook["id"] for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_bytes())}
    for repo in yaml.safe_load(block.text)["repos"]:
        for hook in repo["hooks"]:
            assert "entry" in hook or hook["id"] in ours
            parse([*shlex.split(hook.get("entry", "paul-lint")), *hook.get("args", ())])


def lint_plan(block, project):
    phase, number = (re.search(rf"(?m)^{key}: (\S+)", block.text)[1] for key in ("phase", "plan"))
    path = f".paul/phases/{phase}/{phase.partition('-')[0]}-{number}-PLAN.md"
    project.write_plan(block.text, path)
    result = project.run("check", "--strict", "--format", "json", path)
    assert json.loads(result.stdout) == []


def match_file(block, project):
    assert block.text in [path.read_text(encoding="utf-8") for path in EXAMPLE_FILES]


def run_commands(block, project):
    """In a `console` block, the lines between the commands must be among what they print."""
    lines = block.text.replace("\\\n", "").splitlines()
    has_prompts = lines[0].startswith("$ ")
    commands = [line.removeprefix("$ ") for line in lines if line.startswith("$ ") >= has_prompts]
    subprocess.run([find_bash(), "-n"], input="\n".join(commands), text=True, check=True)
    output = "".join(run(words, project) for line in commands for words in simple_commands(line))
    for shown in (line for line in lines if has_prompts and not line.startswith("$ ")):
        pattern = ".*".join(map(re.escape, shown.strip().split("…")))
        assert re.search(pattern, output), f"{shown!r} is not in:\n{output}"


def simple_commands(line):
    """Without variable assignments and redirections."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars="&|;>")
    lexer.whitespace_split = True
    words = []
    for word in (tokens := iter([*lexer, ";"])):
        if word in (">", ">>"):
            next(tokens)
        elif word in ("&&", "||", "|", ";"):
            yield from [words] if words else []
            words = []
        elif words or not re.match(r"[A-Z_]+=", word):
            words.append(word)


def run(words, project):
    program, *arguments = words
    program = program.removeprefix(".venv/bin/")
    if program == "paul-lint":
        # The scratch project is a copy of docs/example.
        return run_paul_lint([w.replace("docs/example", ".") for w in words], project)
    if program == "pytest" and any(word.startswith("--paul") for word in arguments):
        finish(project)
        done = in_subprocess(project, "pytest", "--ignore=tests", *arguments)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout
    # The tutorial's pytest is run by test_tutorial.py; the project's scripts need other inputs.
    scripts = [word for word in words if word.startswith(("tests/", ".ci/", "docs/"))]
    is_set_up = program in NEVER_RUN or arguments[:2] in (["-m", "venv"], ["-m", "pip"])
    assert scripts or is_set_up or program == "pytest", f"No test covers `{program}`."
    assert all((ROOT / script).exists() for script in scripts), scripts
    return ""


def run_paul_lint(words, project):
    command, args = parse(words)
    named = [*getattr(args, "paths", ()), getattr(args, "plan", None) or "."]
    is_elsewhere = not all((project.root / path).exists() or path == "01-01" for path in named)
    if command == "lsp" or is_elsewhere or "haiku" in words:
        return ""
    if command == "test":
        finish(project)
        done = in_subprocess(project, "paul_lint", *words[1:])
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout
    needs_run = command in ("status", "undo", "report", "aside") or getattr(args, "answer", None)
    if needs_run and not project.agents.calls:
        assert project.run("apply").exit_code == 3
    result = project.run(*words[1:])
    assert result.exit_code in (0, 3), f"{shlex.join(words)}\n{result.output}"
    return result.output


def parse(words):
    """The subcommand and its arguments, by the real parser."""
    rest = shlex.split(re.sub(r" -p \S+", "", shlex.join(words)))[1:]
    parser = full_parser(Plugins.load())
    is_named = rest and re.search(rf"(?m)^    {re.escape(rest[0])}\b", parser.format_help())
    arguments = rest if is_named or rest[:1] in (["--help"], ["--version"]) else ["check", *rest]
    try:
        return arguments[0], parser.parse_args(arguments)
    except SystemExit as refusal:
        assert not refusal.code, f"The parser refuses: {shlex.join(words)}"
        return arguments[0], None


def in_subprocess(project, module, *arguments):
    command = [sys.executable, "-P", "-m", module, *arguments]
    return subprocess.run(command, cwd=project.root, capture_output=True, encoding="utf-8")


def finish(project, *options):
    project.run("apply", *options)
    if project.state.status != "completed":
        return project.run("apply", "--answer", "approved").stdout
    return ""


def alike(pattern, block, real):
    """A shown output has other names and numbers than a real one, but the same form."""
    assert re.search(pattern, block.text), "The page no longer fits this test's pattern."
    assert re.search(pattern, real), real


def summary_of_a_run(block, project):
    real = re.sub(r"\d+", "N", finish(project))
    assert re.sub(r"\d+", "N", block.text) in real


def diagram_of_hooks(block, project):
    named = set(re.findall(r"paul_(?!lint)\w+", block.text))
    assert named and named <= set(vars(hookspecs))


def slash_commands(block, project):
    assert project.run("init", "--claude").exit_code == 0
    for line in block.text.splitlines():
        name, *arguments = shlex.split(line)
        assert project.read(f".claude/commands{name}.md")
        parse(["paul-lint", "apply", *arguments])


def commit_message(block, project):
    finish(project, "--commit")
    form = r"^\w+\(\d\d-\d\d\): .+\n\n(- (add|update) \S+\n)+\nPaul-Task: \d, started \d+-\S+\n"
    alike(form, block, project.git("log", "-1", "--format=%B"))


def editor_settings(block, project):
    assert parse(re.findall(r'"([^"]+)"', re.search(r"cmd = (.*)", block.text)[1]))[0] == "lsp"


def state_folder(block, project):
    finish(project)
    folder = project.record.folder
    seen = {path.name for path in (*folder.parent.iterdir(), *folder.iterdir())}
    project.run("clean", "--keep", "0")
    seen |= {path.name for path in folder.iterdir()}
    assert set(re.findall(r"(?m)^ +([\w.]+)", block.text)) == seen


def state_md(block, project):
    finish(project)
    for form in (
        r"Status: APPLY complete, ready for UNIFY",
        r"Last activity: [\d-]+ [\d:]+ — Applied \S+, \d of \d tasks; log: \S+-APPLY.md",
        r"PLAN ──▶ APPLY ──▶ UNIFY\n +✓ +✓ +○ +\[APPLY complete, ready for UNIFY\]",
    ):
        alike(form, block, project.read(".paul/STATE.md"))


def failed_case(block, project):
    """The page's first case file, with the mistake that the page describes."""
    cases = next(each for each in blocks(block.page) if re.match(CASE_HEADER, each.text))
    project.write({"login.paul.yaml": cases.text.replace("[retry, accept]", "[accept]")})
    assert block.text in in_subprocess(project, "paul_lint", "test", "login.paul.yaml").stdout


ILLUSTRATIONS = {
    "apply.md": summary_of_a_run,
    "architecture.md": diagram_of_hooks,
    "claude-code.md": slash_commands,
    "commits.md": commit_message,
    "editor.md": editor_settings,
    "journal.md": state_folder,
    "paul-state.md": state_md,
    "testing.md": failed_case,
}
"""By page, for the blocks that show output or are in another program's language."""
