"""Writes docs/hooks.md and docs/api.md from the source: `python tests/docs/reference.py`."""

import ast
import functools
import importlib
import inspect
import re
from pathlib import Path

import paul_lint
import paul_lint.testing
from paul_lint import Plugins, hookspecs

DOCS = Path(__file__).parents[2] / "docs"
COMMAND = "python tests/docs/reference.py"

HOOKS_INTRO = """\
A [plugin](plugins.md) implements a hook as a function of the same name, marked `@hookimpl`, that
takes any of the hook's arguments. For a *first answer* hook, plugins are called until one returns
something other than None. The built-in plugins are listed in the order of their calls."""

API_INTRO = """\
A [plugin](plugins.md) imports these names from `paul_lint`, and its [tests](testing.md) from
`paul_lint.testing`. The modules below those two are not part of the API. All is typed."""

TOPICS = {
    "Plans": ("plan", "layout", "paths"),
    "Lint": ("lint",),
    "Executors and processes": ("executor", "process"),
    "Runs": ("run", "workspace"),
    "Testing": ("testing",),
    "Projects, plugins and messages": (),
}


def hooks_page():
    hook = Plugins.load().hook
    specs = [node for node in _tree(hookspecs).body if isinstance(node, ast.FunctionDef)]
    index, sections = ["| Hook | Called on | Purpose |", "|---|---|---|"], []
    for spec in specs:
        caller, text = getattr(hook, spec.name), ast.get_docstring(spec)
        kind = "first answer" if caller.spec.opts["firstresult"] else "every plugin"
        index.append(f"| [{spec.name}](#{spec.name}) | {kind} | {text.splitlines()[0]} |")
        impls = [impl for impl in reversed(caller.get_hookimpls()) if _is_built_in(impl.plugin)]
        built_in = ", ".join(f"`{impl.plugin_name}`" for impl in impls) or "none"
        names = dict.fromkeys(re.findall(r"\b[A-Z]\w+", _signature(spec)))
        links = [f"[{n}](api.md#{_anchors()[n]})" for n in names if n in paul_lint.__all__]
        types = f" Types: {', '.join(links)}." if links else ""
        sections += [
            f"## {spec.name}",
            f"`{_signature(spec)}`",
            text,
            f"Built in: {built_in}.{types}",
        ]
    return _page("Hooks", HOOKS_INTRO, "\n".join(index), *sections)


def api_page():
    parts = []
    for topic, entries in _by_topic().items():
        parts += [f"## {topic}", ", ".join(f"[{n}](#{_anchors()[n]})" for n, _ in entries)]
        for name, home in entries:
            parts += [f"### {name}", *_describe(*_definition(home, name))]
    return _page("Python API", API_INTRO, *parts)


PAGES = {"hooks.md": hooks_page, "api.md": api_page}


def _page(title, *parts):
    note = f"<!-- Generated from the source by: {COMMAND} -->"
    return "\n\n".join([f"# {title}", note, *filter(None, parts)]) + "\n"


def _is_built_in(plugin):
    """Plugins that happen to be installed must not change the page."""
    name = getattr(plugin, "__name__", "")
    return name.startswith("paul_lint_") and (DOCS.parent / "plugins" / name).is_dir()


@functools.cache
def _by_topic():
    grouped = {topic: [] for topic in TOPICS}
    for package in (paul_lint, paul_lint.testing):
        modules = package._NAMES_BY_MODULE
        for name, module in sorted((n, m) for m in modules for n in modules[m].split()):
            home = f"{package.__name__}.{module}"
            topics = (topic for topic, areas in TOPICS.items() if home.split(".")[1] in areas)
            grouped[next(topics, list(TOPICS)[-1])].append((name, home))
    return grouped


@functools.cache
def _anchors():
    """`Rule` and `rule` share a slug, so the later one is numbered."""
    anchors, seen = {}, [topic.lower() for topic in TOPICS]
    for name, _ in (entry for entries in _by_topic().values() for entry in entries):
        count = seen.count(name.lower())
        anchors[name] = f"{name.lower()}-{count}" if count else name.lower()
        seen.append(name.lower())
    return anchors


@functools.cache
def _tree(module):
    return ast.parse(inspect.getsource(module))


def _definition(home, name):
    body = _tree(importlib.import_module(home)).body
    for found, node, text in _members(body):
        if found == name:
            return node, text
    imports = (node for node in body if isinstance(node, ast.ImportFrom))
    source = next(node for node in imports if name in [alias.name for alias in node.names])
    return _definition(source.module, name)


def _members(body):
    """Each name that `body` defines, with its node and its docstring."""
    for node, following in zip(body, [*body[1:], None], strict=True):
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            yield node.name, node, ast.get_docstring(node) or ""
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            is_text = isinstance(following, ast.Expr) and isinstance(following.value, ast.Constant)
            text = inspect.cleandoc(following.value.value) if is_text else ""
            target = node.target if isinstance(node, ast.AnnAssign) else node.targets[0]
            for each in getattr(target, "elts", [target]):
                yield ast.unparse(each), node, text


def _describe(node, text):
    # Code in a docstring is left out, because no test runs it.
    text = "\n\n".join(part for part in text.split("\n\n") if "\n    " not in f"\n{part}")
    if not isinstance(node, ast.ClassDef):
        return [f"`{_signature(node)}`", text]
    bases = f"({', '.join(map(ast.unparse, node.bases))})" if node.bases else ""
    is_data = any("dataclass" in ast.unparse(each) for each in node.decorator_list)
    rows = []
    for name, member, about in _members(node.body):
        if name == "__init__":
            rows += [_row(_signature(member).replace(name, node.name), about)] * _is_made(member)
            own = (each for each in _members(member.body) if re.match(r"self\.[a-z]", each[0]))
            rows += [_row(attribute.removeprefix("self."), note) for attribute, _, note in own]
        elif not name.startswith(("_", "test_", "pytest_")):
            rows.append(_row(_signature(member), about))
    return [f"`{'dataclass' if is_data else 'class'} {node.name}{bases}`", text, "\n".join(rows)]


def _is_made(init):
    """A plugin is handed the objects that wrap a run. It never makes one."""
    return "run: Run" not in _signature(init)


def _row(code, about):
    return f"- `{code}`" + (f": {' '.join(about.split())}" if about else "")


def _signature(node):
    if not isinstance(node, ast.FunctionDef):
        return re.sub(r" = field\(.*", " = …", ast.unparse(node))
    returns = ast.unparse(node.returns) if node.returns else "None"
    if any("property" in ast.unparse(each) for each in node.decorator_list):
        return f"{node.name}: {returns}"
    arguments = re.sub(r"^(self|cls)(, |$)", "", ast.unparse(node.args)).replace("=", " = ")
    return f"{node.name}({arguments})" + (f" -> {returns}" if returns != "None" else "")


if __name__ == "__main__":
    for name, page in PAGES.items():
        (DOCS / name).write_text(page(), encoding="utf-8", newline="\n")
