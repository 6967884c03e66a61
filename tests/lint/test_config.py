import json
from pathlib import Path
from types import SimpleNamespace

import jsonschema
import pytest

from paul_lint import Plugins, Project, UsageError
from paul_lint.config import config_schema, load_config

GREETER = SimpleNamespace(PAUL_SETTINGS={"greeting": {"type": "string", "default": "hello"}})


def load(text, off=()):
    return load_config(text.encode(), Path("c.yaml"), Plugins({"greeter": GREETER}, off))


def test_plugins_declare_keys_and_defaults_are_not_filled_in():
    assert load("greeting: off") == {"greeting": "off"}
    assert load("lint:") == {"lint": {}}


def test_a_disabled_plugin_must_exist():
    assert load("plugins: {disable: [Greeter]}") == {"plugins": {"disable": ["greeter"]}}
    with pytest.raises(UsageError, match=r"c\.yaml:3:5: .* Did you mean 'greeter'"):
        load("plugins:\n  disable:\n  - greter")


def test_keys_of_a_plugin_that_was_not_loaded_pass_but_typos_do_not():
    assert "judge" in load("judge: {executor: x}", off=["judge"])
    with pytest.raises(UsageError, match="Did you mean 'greeting'"):
        load("greting: a", off=["judge"])


def test_a_wrong_configuration_stops_the_command_before_any_fix(site):
    plan = site.write("TEH")
    site.configure("lint:\n  igonre: [toy-error]\n")
    result = site.run("--fix")
    assert (result.code, result.out, plan.read_text()) == (2, "", "TEH")
    assert (
        "paul-lint.yaml:2:3: Unknown key 'igonre' in 'lint'. Did you mean 'ignore'?" in result.err
    )


def test_the_printed_schema_agrees_with_the_loader(site):
    validator = jsonschema.Draft7Validator(json.loads(site.run("schema").out))
    assert validator.is_valid({"lint": {"severity": {"toy-error": "off"}}})
    assert not validator.is_valid({"lint": {"igonre": []}})


def test_the_schema_of_all_plugins_is_valid():
    schema = config_schema(Plugins.load())
    jsonschema.Draft7Validator.check_schema(schema)
    assert [key for key, inner in schema["properties"].items() if "description" not in inner] == []


def test_the_other_spelling_of_its_name_is_not_ignored(tmp_path):
    (tmp_path / ".paul").mkdir()
    (tmp_path / ".paul/paul-lint.yml").write_text("lint: {strict: true}")
    with pytest.raises(UsageError, match=r"Rename it to paul-lint\.yaml"):
        Project(tmp_path, Plugins({}))
