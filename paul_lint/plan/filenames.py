"""Tells a path from a word of prose, and gives it one spelling."""

from __future__ import annotations

import re

from paul_lint.plan.model import FileRef, Problem, Span, as_file, as_span
from paul_lint.plan.parser import Token

_MAX_LENGTH = 4096
_MAX_BRACES = 32
_ENDS = {"`": "`", '"': '"', "“": "”"}
_PLAIN = re.compile(r"(`?)(\.?\w[\w-]*+(?:[./]\w[\w-]*+|(?!))*+(?:/\*{0,2})?)(?<!_)\1")


def _words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


_BARE_FILES = _words(
    "Makefile makefile GNUmakefile Dockerfile Containerfile Procfile Gemfile Rakefile Justfile "
    "justfile Jenkinsfile Vagrantfile Brewfile Caddyfile Pipfile Podfile Fastfile Taskfile gradlew "
    "mvnw LICENSE LICENCE COPYING NOTICE README CHANGELOG CONTRIBUTING CODEOWNERS AUTHORS VERSION "
    "BUILD WORKSPACE"
)
_FOLDERS = _words(
    "src source sources lib libs app apps bin build cmd components config crates db dist doc docs "
    "assets backend frontend include internal infra legacy migrations node_modules packages pkg "
    "plugins public scripts spec static templates test tests third_party tools vendor "
    "data deploy examples fixtures generated hooks secrets"
)
_ROOT_FOLDERS = _FOLDERS - {"app", "bin", "data", "lib", "secrets"}
_SYSTEM_FOLDERS = _words("etc home users usr var opt tmp srv mnt root private volumes work")
_EXTENSIONS = _words(
    "astro bash bat c cc cfg cjs cmake conf config cpp cs csproj css csv dart env erb ex example "
    "exs gemspec go gradle graphql h hpp html ini ipynb java js json jsonc jsonl jsx kt kts lark "
    "less lock lua md mdx mjs mod mts pbxproj pdf php plist png prisma properties proto ps1 py pyi "
    "rb rs rst sass scala scss service sh sln sql sqlite sum svelte svg swift template tf toml ts "
    "tsx txt vue xaml xml yaml yml zig bin crt db key pem"
)
_COMMANDS = _words("bash cargo from git go import make node npm npx pytest python python3 sh use")
_DOMAINS = _words("com org net io dev ai")
_PRODUCTS = _words(
    "next node vue react three chart d3 express nuxt nest alpine angular ember backbone solid "
    "moment day video auth nextauth pdf p5 tone stripe leaflet highlight"
)
_WORD_PAIRS = _words(
    "and/or n/a i/o w/ w/o read/write input/output request/response yes/no on/off client/server "
    "frontend/backend backend/frontend import/export login/logout build/test build/deploy"
)


def reference(text: str, token: Token) -> FileRef:
    """The path that a word spells, without its quotes, emphasis or punctuation."""
    kind, start, end = token
    if plain := _PLAIN.fullmatch(text, start, end):
        return as_file((plain[2], as_span(plain.span(2)), ""))
    word = text[start:end]
    if kind == "QUOTED":
        word = word.lstrip("*_").rstrip("*")
        word = _linked(word) if word[0] == "[" else word[1:].removesuffix(_ENDS[word[0]]).strip()
    else:
        word = _unadorned(word)
    if (has_extension(word) or word.endswith("/")) and not word.startswith("@types/"):
        word = word.removeprefix("@")
    # A line number, a symbol or an anchor after the name is about a part of the file.
    if part := re.search(r"(?<=\w)(?::\d[\d,:-]*+$|::|#L?\w[\w-]*+$|['’]s$|:(?=[A-Za-z_]))", word):
        word = word[: part.start()] if has_extension(word[: part.start()]) else word
    start = max(text.find(word, start, end), start)
    return FileRef(_normal(word), Span(start, start + len(word)))


def is_path(path: str, *, stands_alone: bool, is_quoted: bool) -> bool:
    """Whether a word names a file, folder or glob. Alone, it needs less to show for it."""
    if not path or len(path) > _MAX_LENGTH or "://" in path or path.lower() in _WORD_PAIRS:
        return False
    if " " in path and not _is_one_name(path):
        return False
    if "/" in path:
        return _is_slashed_path(path, stands_alone, is_quoted)
    stem, _, extension = path.rpartition(".")
    if "*" in path or "{" in path:
        return bool(extension and "." in path) or (stands_alone and path.strip("*") != "")
    if "." not in path:
        return path in _BARE_FILES or (path in _FOLDERS and (stands_alone or is_quoted))
    if not stem:
        return extension[:1].islower() or "_" in extension
    if extension.lower() == "js" and stem.lower() in _PRODUCTS and not is_quoted:
        return stands_alone and stem.islower() and stem not in ("next", "node", "vue")
    is_plausible = stands_alone and has_extension(path) and extension not in _DOMAINS
    is_known = extension.lower() in _EXTENSIONS or path[0] == "." or stem in _BARE_FILES
    return (" (" in path or "(" not in path) and (
        is_known or (is_plausible and extension.islower() and len(path) > 3)
    )


def anchored(path: str) -> str:
    """`/src/old/` starts at the project's root, as it does in a .gitignore."""
    return path[1:] if path[0] == "/" and path[1:].partition("/")[0] in _ROOT_FOLDERS else path


def has_extension(path: str) -> bool:
    _, dot, extension = path.rpartition(".")
    is_short = len(extension) <= 5 and extension.isalnum() and not extension.isdigit()
    return bool(dot) and (is_short or extension in _EXTENSIONS)


def runaway(ref: FileRef) -> Problem | None:
    """A problem when the braces of a glob spell more paths than can be matched."""
    from paul_lint.paths import MAX_ALTERNATIVES

    path = ref.path
    if 2 ** min(path.count(","), 32) <= MAX_ALTERNATIVES and ".." not in path.replace("[...", ""):
        return None
    import bracex

    try:
        if path.count("{") <= _MAX_BRACES and len(path) <= _MAX_LENGTH:
            bracex.expand(path, limit=MAX_ALTERNATIVES)
            return None
    except (bracex.ExpansionLimitException, ValueError):
        pass
    message = (
        f"The braces of '{path[:60]}' spell more than {MAX_ALTERNATIVES} paths. "
        "Name the folder, or use *."
    )
    return Problem("runaway-glob", message, ref.span)


def _is_one_name(path: str) -> bool:
    """`My Docs/a.md` is a path; `GET /users`, `npm run a/b` and `python a.py` are not."""
    first = path.partition(" ")[0]
    is_file_like = has_extension(path) or path[-1] in "/*}" or "/" in first
    return first not in _COMMANDS and is_file_like and not re.search(r" /|[=\"]| --?\w", path)


def _is_slashed_path(path: str, stands_alone: bool, is_quoted: bool) -> bool:
    first = path.lstrip("/").partition("/")[0].lower()
    if path[0] == "/":
        # Most words that start with a slash are routes of a web application.
        is_folder = first in _SYSTEM_FOLDERS or (first in _FOLDERS and path[-1] in "/*")
        return is_folder or (first != "api" and has_extension(path))
    if path[0] == "@" or not any(map(str.isalnum, path)):
        return "*" in path and path[0] != "@"
    if path[-1] == "/" or "*" in path or path[0] in ".~$" or first.endswith(":"):
        return True
    if has_extension(path):
        return first.removesuffix(".js") not in _PRODUCTS or not first.endswith(".js")
    if is_quoted or path.rpartition("/")[2] in _BARE_FILES or "{" in path:
        return True
    if stands_alone:
        return first in _FOLDERS or path[0].islower() or path[0] == "_" or path.istitle()
    is_deep = path.count("/") > 1 and ("_" in path or "-" in path)
    return path[0].islower() and (first in _FOLDERS or is_deep)


def _linked(link: str) -> str:
    """A link's target starts at the plan, so a text that spells the path counts for more."""
    label, _, target = link[1:-1].partition("](")
    label = label.strip("`")
    return label if target.startswith("../") and target.endswith(f"../{label}") else target


def _unadorned(word: str) -> str:
    if word.startswith("**") and (word[2:3].isalnum() or re.match(r"\*\*[._~].+\*\*\W*$", word)):
        word = word[2:]
    if word.strip("./"):
        word = word.rstrip(".:!")
    if word.endswith("**") and (word[-3:-2] not in ("/", "\\", "") or word.count("/") == 0):
        word = word[:-2].rstrip(":")
    inner = word[1:-1]
    is_emphasis = word[:1] in "*_" and "/" in inner and "*" not in inner and has_extension(inner)
    return inner if inner and word[0] == word[-1] and (word[0] == "'" or is_emphasis) else word


def _normal(path: str) -> str:
    if "\\" in path:
        # Beside forward slashes, a backslash is Markdown's escape.
        path = re.sub(r"\\(?=[_*\[\]])", "", path) if "/" in path else path
        path = path.replace("\\", "/")
    if "{" in path:
        path = path.replace(", ", ",")
    if "://" not in path:
        path = re.sub(r"^(?:\./+)+|(?<=/)(?:\./|/)+", "", path) or ("." if path else "")
    return path
