"""The edits to STATE.md, the manifest and the ledger."""

import json
import tomllib
from dataclasses import replace
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paul_lint_state.document import UnknownShape
from paul_lint_state.facts import Applied, Choice
from paul_lint_state.manifest import update_json, update_ledger, update_toml
from paul_lint_state.state_md import update_state
from support.paul_files import MANIFEST, STATE

AT = "2026-07-01T09:40:00+02:00"
LOG = ".paul/phases/01-example/01-01-APPLY.md"
APPLIED = Applied(
    plan="01-01",
    plan_path="phases/01-example/01-01-PLAN.md",
    phase="1",
    at=datetime.fromisoformat(AT),
    done=3,
    total=3,
    log=LOG,
    choices=(Choice(2, "Storage", "SQLite"),),
)
ROW = "| 2026-07-01: Storage → SQLite | Phase 1 | Chosen at task 2 of 01-01 |\n"
UPDATED = (
    STATE.replace("PLAN created, ready for APPLY", "APPLY complete, ready for UNIFY")
    .replace("09:00 — Plan 01-01 written", f"09:40 — Applied 01-01, 3 of 3 tasks; log: {LOG}")
    .replace(
        "○        ○     [Awaiting approval]", "✓        ○     [APPLY complete, ready for UNIFY]"
    )
    .replace("| All code |\n", f"| All code |\n{ROW}")
)
STYLES = {
    "plain": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: f"\ufeff{text}",
    "bold-labels": lambda t: t.replace("Status:", "**Status:**").replace(
        "Last activity:", "**Last activity**:"
    ),
    "bullets": lambda text: text.replace("\nStatus", "\n- Status").replace("\nLast", "\n* Last"),
    "letter-case": lambda t: t.replace("Current Position", "CURRENT POSITION").replace(
        "Last a", "Last A"
    ),
    "hard-breaks": lambda text: text.replace("\nLast activity", "  \nLast activity"),
    "ascii-arrows": lambda text: text.replace("──▶", "-->"),
    "no-fence": lambda text: text.replace("```\n", ""),
    "no-position-heading": lambda text: text.replace("## Current Position\n", "").replace(
        "Status: blocked", ""
    ),
    "commented-example": lambda t: f"<!--\nStatus: x\nPLAN -> APPLY -> UNIFY\n ○ ○ ○\n-->\n{t}",
    "legend": lambda text: f"{text}\n```\nPLAN ──▶ APPLY ──▶ UNIFY\n  ◉  ○  ○  [Planning]\n```\n",
    "ends-in-the-table": lambda text: text.partition("\n\n### Blockers")[0],
}


def state_after(text, applied=APPLIED):
    once = update_state(text.encode(), applied)
    assert update_state(once.data, applied).data == once.data
    return once.data.decode()


@pytest.mark.parametrize("style", STYLES.values(), ids=STYLES)
def test_only_the_intended_lines_change_in_the_files_own_style(style):
    assert state_after(style(STATE)) == style(UPDATED)


def test_another_stage_keeps_its_mark():
    text = "Status: x\nPLAN ▶ AUDIT ▶ APPLY ▶ UNIFY\n  ✓  ⊘  ◉  ✅\n"
    assert state_after(text).endswith("\n  ✓  ⊘  ✓  ○\n")


def test_a_missing_activity_line_is_added_to_name_the_log():
    assert (
        state_after(STATE.replace("Last activity: 2026-07-01 09:00 — Plan 01-01 written\n", ""))
        == UPDATED
    )


def test_missing_parts_are_named():
    updated = update_state(b"Status: new\nLast activity: 2026-01-01\n", APPLIED)
    assert updated.missing == ("loop row", "Decisions section")
    assert b"Last activity: 2026-07-01 \xe2\x80\x94 Applied" in updated.data


@pytest.mark.parametrize(
    "data", [b"", b"# Notes\nAll is well.\n", b"Status: fine\n", STATE.encode("utf-16")]
)
def test_an_unknown_shape_is_refused(data):
    with pytest.raises(UnknownShape):
        update_state(data, APPLIED)


def test_the_loop_stays_on_another_plan():
    changed = set(state_after(STATE, replace(APPLIED, is_current=False)).splitlines())
    assert {line[:12] for line in changed - set(STATE.splitlines())} == {"Last activit", ROW[:12]}


HEAD = "Status: x\nLast activity: y\n\n"
TABLE = f"| Decision | Phase | Impact |\n|----------|-------|--------|\n{ROW}"
ITEM = "2026-07-01: Storage → SQLite (Chosen at task 2 of 01-01)\n"
NUMBERED = "| # | Decision | Plan | Date |\n|-|-|-|-|\n| D-09 | Old | 00-01 | 2026 |\n"
DECISIONS = {
    "empty": ("### Decisions\n### Next\n", f"### Decisions\n\n{TABLE}\n### Next\n"),
    "placeholder": ("## Decisions\nNone yet.\n", f"## Decisions\nNone yet.\n\n{TABLE}"),
    "no-heading": (
        "## Accumulated Context\n\n### Traps\n",
        f"## Accumulated Context\n\n### Decisions\n\n{TABLE}\n### Traps\n",
    ),
    "list": (
        "## Decisions\n* Old\n  and long\n\nx\n",
        f"## Decisions\n* Old\n  and long\n* {ITEM}\nx\n",
    ),
    "numbered-list": ("## Key decisions\n9. Old\n", f"## Key decisions\n9. Old\n10. {ITEM}"),
    "own-columns": (
        f"## Decisions\n{NUMBERED}",
        f"## Decisions\n{NUMBERED}"
        "| D-10 | Storage → SQLite (Chosen at task 2 of 01-01) | 01-01 | 2026-07-01 |\n",
    ),
}


@pytest.mark.parametrize(("before", "after"), DECISIONS.values(), ids=DECISIONS)
def test_a_decision_takes_the_form_of_the_section(before, after):
    assert state_after(HEAD + before).partition("\n\n")[2] == after


_HOSTILE = st.lists(st.sampled_from([*"|\\`\n\r\"' a", "<!--", "```", "## ", "\x1b[2J", "\u2028"]))


@given(_HOSTILE.map("".join))
def test_no_answer_breaks_the_table(answer):
    after = state_after(STATE, replace(APPLIED, choices=(Choice(2, "Q", answer),)))
    (row,) = set(after.splitlines()) - set(UPDATED.splitlines())
    assert row.count("|") - row.count("\\|") == 4


@pytest.mark.parametrize("style", ["plain", "crlf", "bom"])
def test_toml_keeps_its_comments_and_layout(style):
    expected = MANIFEST.replace('"PLAN"', '"APPLY"').replace("09:00:00", "09:40:00")
    before, after = (STYLES[style](text).encode() for text in (MANIFEST, expected))
    assert update_toml(before, APPLIED) == after == update_toml(after, APPLIED)


def test_a_closed_plan_does_not_stay_beside_apply():
    loop = tomllib.loads(update_toml(MANIFEST.replace("01-01", "00-09").encode(), APPLIED).decode())
    assert loop["loop"] == {"position": "APPLY", "plan": "01-01", "plan_path": APPLIED.plan_path}


JSON = (
    '\ufeff{"name":"\\u017c \\"position\\": }", "other": {"position": "PLAN"}, "n": [1.50, {}],\r\n'
    '\t"loop" : { "plan": null,"position" :%s },\r\n\t"timestamps": {"updated_at": %s}}'
)


def test_json_changes_in_its_values_only():
    before, after = JSON % ('"PLAN"', "null"), JSON % ('"APPLY"', json.dumps(AT))
    assert update_json(before.encode(), APPLIED).decode() == after


ENTRY = f'[[entry]]\naction = "apply"\nphase = 1\nplan = "01-01"\nat = "{AT}"\n'


@pytest.mark.parametrize(
    ("before", "added"),
    [
        ("", ENTRY),
        ("# Ledger", f"\n\n{ENTRY}"),
        ('[[entry]]\r\naction = "plan"\r\n', f"\n{ENTRY}".replace("\n", "\r\n")),
        (ENTRY.replace("09:40", "08:00") + "\n", ENTRY),
    ],
)
def test_the_ledger_gains_one_entry_once(before, added):
    after = update_ledger(before.encode(), APPLIED)
    assert after.decode() == before + added
    assert update_ledger(after, APPLIED) == after


def test_an_odd_id_and_an_inserted_phase_stay_valid_toml():
    applied = replace(APPLIED, plan='08.5-01 "x"\n\\', phase="8.5")
    (entry,) = tomllib.loads(update_ledger(b"", applied).decode())["entry"]
    assert (entry["phase"], entry["plan"]) == (8, applied.plan)


@pytest.mark.parametrize(
    ("update", "data"),
    [
        (update_toml, b"[loop"),
        (update_toml, b"loop = 1"),
        (update_json, b"{,}"),
        (update_json, b"[]"),
        (update_ledger, b"entry = []"),
        (update_ledger, b"<<<<<<< HEAD"),
    ],
)
def test_a_broken_file_is_refused(update, data):
    with pytest.raises(UnknownShape):
        update(data, APPLIED)
