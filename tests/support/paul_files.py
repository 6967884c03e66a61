"""PAUL's own files for a project whose plan 01-01 awaits APPLY."""

STATE = """\
# Project State

## Current Position

Phase: 1 of 2 (Example)
Plan: 01-01 created
Status: PLAN created, ready for APPLY
Last activity: 2026-07-01 09:00 — Plan 01-01 written

## Loop Position

```
PLAN ──▶ APPLY ──▶ UNIFY
  ✓        ○        ○     [Awaiting approval]
```

## Accumulated Context

### Decisions

| Decision | Phase | Impact |
|---|---|---|
| Use Python | Init | All code |

### Blockers

Status: blocked
"""

MANIFEST = """\
name = 'example'

[paul]
version = "1.4.0"

# Where the loop stands
[loop]
position  = "PLAN"   # set by each workflow
plan = "01-01"
plan_path = "phases/01-example/01-01-PLAN.md"

[stats]
total_plans = 1
last_activity = "2026-07-01T09:00:00+02:00"
"""
