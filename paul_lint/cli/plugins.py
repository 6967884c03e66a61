"""`paul-lint plugins`."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from paul_lint.errors import EXIT_OK
from paul_lint.plugins import Plugins
from paul_lint.project import Project
from paul_lint.terminal import one_line


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=("text", "json"), default="text")


def run(args: Namespace, plugins: Plugins) -> int:
    project = Project.enclosing(Path.cwd(), plugins)
    off = {*plugins.off, *project.config.get("plugins", {}).get("disable", ())}
    about = {
        name: (plugin.__doc__ or "").strip().partition("\n")[0]
        for name, plugin in sorted(plugins.loaded.items())
        if name not in off
    }
    hooks = {
        hook: [
            impl.plugin_name + (" (wraps)" if impl.wrapper or impl.hookwrapper else "")
            for impl in reversed(caller.get_hookimpls())
        ]
        for hook, caller in sorted(vars(project.hook).items())
    }
    executors = sorted(project.executors)
    if args.format == "json":
        print(
            json.dumps(
                {"plugins": about, "off": sorted(off), "executors": executors, "hooks": hooks}
            )
        )
        return EXIT_OK
    print("Plugins", *(f"  {name:<12}{one_line(text)}" for name, text in about.items()), sep="\n")
    if off:
        print(f"\nSwitched off: {', '.join(sorted(off))}")
    print(f"\nExecutors: {', '.join(executors)}\n\nHooks, in the order of their calls")
    print(*(f"  {hook:<16}{', '.join(names) or '-'}" for hook, names in hooks.items()), sep="\n")
    return EXIT_OK
