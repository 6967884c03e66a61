"""`paul-lint schema`: the JSON Schema of the configuration, for editors."""

import argparse
import json

from paul_lint.config import config_schema
from paul_lint.errors import EXIT_OK
from paul_lint.plugins import Plugins


def configure(parser: argparse.ArgumentParser) -> None:
    """It has no options."""


def run(args: argparse.Namespace, plugins: Plugins) -> int:
    print(json.dumps(config_schema(plugins), indent=2, ensure_ascii=False))
    return EXIT_OK
