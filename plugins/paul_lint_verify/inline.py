"""Whether a program given to `python -c` or `node -e` only looks and asserts.

Like a test, it may call the project's own code; the names that it calls must be harmless.
"""

from __future__ import annotations

import ast
import re
import sys
import warnings

from paul_lint_verify.effects import Effect, harm_in, name_parts, words

MAX_PROGRAM = 20_000

_STANDARD_MODULES = words(
    """__future__ abc ast base64 collections configparser contextlib copy csv dataclasses datetime
    decimal difflib enum filecmp fnmatch fractions functools glob hashlib hmac html importlib
    inspect itertools json logging math os pathlib pprint py_compile random re statistics string
    struct sys textwrap time tomllib types typing unicodedata uuid warnings xml zoneinfo"""
)
_OUTWARD_MODULES = words(
    """requests httpx aiohttp urllib3 paramiko boto3 docker git pip sh pexpect psutil psycopg
    psycopg2 asyncpg pymysql pymongo redis uvicorn"""
)
_OS_MEMBERS = words(
    "path environ getenv getcwd listdir scandir walk stat access sep name R_OK W_OK X_OK readlink"
)
_NODE_MODULES = words("fs fs/promises path assert assert/strict util url crypto")
_ACTING_WORDS = words(
    """exec execute eval system popen spawn fork run main call fetch request connect post put
    unlink rmdir rmtree removedirs rename renames move mkdir makedirs touch chmod chown symlink
    hardlink link dump cp execfile urlopen mainloop launch submit"""
)
_HARMLESS_CALLS = frozenset(
    {"stdout.write", "stderr.write", "model_dump", "model_dump_json", "createRequire", "createHash"}
)
_INDIRECT = words("__import__ __builtins__ __dict__ globals vars modules exec eval os Function")


def python_effect(program: str) -> Effect:
    if len(program) > MAX_PROGRAM:
        return Effect.UNKNOWN
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(program)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return Effect.UNKNOWN
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    owners = {node.value for node in nodes if isinstance(node, ast.Attribute)}
    importers = {"import_module"} | {
        node.asname
        for node in nodes
        if isinstance(node, ast.alias) and node.name == "import_module" and node.asname
    }
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom) and not _imports_harmlessly(node):
            return Effect.UNKNOWN
        if isinstance(node, ast.Call) and (harm := _harm_of_call(node, importers)):
            return harm
        if _evades(node, node in called, node in owners):
            return Effect.UNKNOWN
    prints = any(_last_name(function) == "print" for function in called)
    decides = any(isinstance(node, ast.Assert | ast.Raise) for node in nodes) or any(
        _last_name(function) == "exit" for function in called
    )
    return Effect.SHOWS if prints and not decides and _prints_values(nodes) else Effect.ASSERTS


def _prints_values(nodes: list[ast.AST]) -> bool:
    return any(
        not isinstance(argument, ast.Constant)
        for node in nodes
        if isinstance(node, ast.Call) and _last_name(node.func) == "print"
        for argument in node.args
    )


def _imports_harmlessly(node: ast.Import | ast.ImportFrom) -> bool:
    if isinstance(node, ast.Import):
        return all(
            _harmless_module(a.name) and not (a.asname and a.name == "os") for a in node.names
        )
    if node.module == "os":
        return all(alias.name in _OS_MEMBERS for alias in node.names)
    renamed = (alias.name for alias in node.names if alias.asname)
    return _harmless_module(node.module or "") and not any(map(_harm_of_name, renamed))


def _harmless_module(name: str) -> bool:
    top = name.partition(".")[0]
    if top in sys.stdlib_module_names:
        return top in _STANDARD_MODULES or name == "urllib.parse"
    # Importing a script runs it.
    is_script = top in ("setup", "scripts") or name.endswith("__main__")
    acts = harm_in(name.rpartition(".")[2]) in (Effect.DESTROYS, Effect.PUBLISHES)
    return top not in _OUTWARD_MODULES and not is_script and not acts


def _harm_of_call(call: ast.Call, importers: set[str]) -> Effect | None:
    name = _last_name(call.func)
    if name in importers:
        module = call.args[0] if call.args else None
        literal = str(module.value) if isinstance(module, ast.Constant) else "os"
        return None if literal != "os" and _harmless_module(literal) else Effect.UNKNOWN
    if name == "open":
        modes = call.args[isinstance(call.func, ast.Name) :][:1]
        modes += [keyword.value for keyword in call.keywords if keyword.arg in ("mode", None)]
        reads = all(isinstance(m, ast.Constant) and m.value in ("r", "rb", "rt") for m in modes)
        return None if reads else Effect.WRITES
    if name in ("replace", "copy") and len(call.args) == 1:
        return Effect.WRITES
    owner = _last_name(call.func.value) if isinstance(call.func, ast.Attribute) else ""
    if f"{owner}.{name}" in _HARMLESS_CALLS or (owner, name) == ("path", "insert"):
        return None
    return _harm_of_name(name) if name else Effect.UNKNOWN


def _evades(node: ast.AST, is_called: bool, is_owner: bool) -> bool:
    """Whether it reaches a function in a way that hides the function's name from its call."""
    name = _last_name(node)
    if isinstance(node, ast.Attribute) and _last_name(node.value) == "os":
        return name not in _OS_MEMBERS
    if name in ("open", "unlink", "rmdir", "write_text", "write_bytes", "import_module"):
        return not is_called
    return name in _INDIRECT and not (is_owner and name == "os")


def _last_name(node: ast.AST) -> str:
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def _harm_of_name(name: str) -> Effect | None:
    parts = name_parts(name)
    is_exception = name.endswith(("Error", "Exception", "SystemExit"))
    if (
        is_exception
        or name in _HARMLESS_CALLS
        or parts[:1] in (["is"], ["has"], ["get"], ["parse"])
    ):
        return None
    if _ACTING_WORDS.intersection(parts) or (
        parts[-1:] == ["file"] and parts[0] in ("append", "copy")
    ):
        return Effect.UNKNOWN
    # A class such as `UserCreate` is named after what it describes.
    return None if name[:1].isupper() else harm_in(name)


def node_effect(program: str) -> Effect:
    if len(program) > MAX_PROGRAM or re.search(r"\]\s*\(|\\u", program):
        return Effect.UNKNOWN
    for loading in re.finditer(r"\b(?:require\s*\(|import\s*\(|from|import)\s*(['\"`])", program):
        module = program[loading.end() :].partition(loading[1])[0].removeprefix("node:")
        local = module.startswith(".") and not harm_in(module.rpartition("/")[2])
        if module not in _NODE_MODULES and not local and not module.endswith(".json"):
            return Effect.UNKNOWN
    code = re.sub(r"""'[^'\n]*'|"[^"\n]*\"""", "''", program)
    if re.search(r"\b(?:require|import)\s*\((?!\s*''\s*\))|\brequire\b(?!\s*[(.=])", code):
        return Effect.UNKNOWN
    for found in re.finditer(r"(stdout\.|stderr\.)?\b([A-Za-z_]\w*+)(\s*+\()?", code):
        stream, name, called = found.groups()
        if name in ("eval", "Function", "binding"):
            return Effect.UNKNOWN
        acts = (called or name.endswith("Sync")) and not stream and name != "push"
        if acts and (harm := _harm_of_name(name.removesuffix("Sync"))):
            return harm
    decides = re.search(r"\b(?:assert|throw|exit|exitCode)\b", code)
    prints = re.search(r"console\.log\((?!''\))", code)
    return Effect.SHOWS if prints and not decides else Effect.ASSERTS
