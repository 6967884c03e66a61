import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paul_lint import Completed, Request
from paul_lint_claude.executor import Claude
from paul_lint_codex.executor import Codex

REQUEST = Request("", Path("/project"), Path("/scratch"))
TYPES = (
    "result assistant rate_limit_event system item.started item.completed turn.completed "
    "turn.failed error agent_message file_change command_execution tool_use"
)
KEYS = (
    "item message content text error usage result is_error api_error_status rate_limit_info "
    "permission_denials tool_input output_tokens input_tokens changes command total_cost_usd"
)


def objects(values):
    fields = st.dictionaries(st.sampled_from(KEYS.split()), values, max_size=4)
    return st.builds(dict, fields, type=st.sampled_from(TYPES.split()))


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | objects(inner),
    max_leaves=5,
)


@pytest.mark.parametrize("executor", [Claude(), Codex()], ids=lambda executor: executor.name)
@given(events=st.lists(objects(VALUES), max_size=4))
def test_events_of_any_shape_give_an_outcome_and_no_success_without_a_result(executor, events):
    reader = executor.reader(REQUEST)
    for event in events:
        reader.feed(json.dumps(event))
    outcome = reader.outcome(Completed(0))
    assert outcome.failure or {"result", "turn.completed"} & {event["type"] for event in events}
