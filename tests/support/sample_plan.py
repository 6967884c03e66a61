"""A plan that uses every tag, what it means, and ways to damage it."""

PLAN = """\
---
phase: 02-notes
plan: 08
plan_type: execute
wave: 1
depends_on: ["02-07", 01-02]
files_modified:
  - src/notes/store.py
  - "tests/test_store.py"
autonomous: false
delegation: auto
---

<objective>
## Goal
Keep notes between runs.
</objective>

<context>
@.paul/PROJECT.md
@src/notes/model.py (the Note class)
</context>

<acceptance_criteria>

## AC-1: Notes are saved
```gherkin
Given a note
When the program restarts
Then the note is there
```

## AC-2: Notes are listed
Given two notes, then both are listed.

## AC-3: Notes are tested
Given the suite, then it passes.

</acceptance_criteria>

<tasks>

<task type="auto">
  <name>Task 1: Add the store</name>
  <files>src/notes/store.py (new)</files>
  <action>
    Write `Store`, which returns a List<Note> when a < b && b > c.
    - Keep it small:
      ```python
      class Store: ...
      ```
  </action>
  <verify>pytest -q</verify>
  <done>AC-1 through AC-2 satisfied</done>
</task>

<task type="checkpoint:decision" gate="blocking">
  <decision>Which database?</decision>
  <context>Both work offline.</context>
  <options>
    <option id="sqlite">
      <name>SQLite</name>
      <pros>Queries</pros>
      <cons>A schema</cons>
    </option>
    <option id="json">
      <name>JSON</name>
      <pros>Readable</pros>
      <cons>Slow</cons>
    </option>
  </options>
  <resume-signal>Select: sqlite or json</resume-signal>
</task>

<task type="auto">
  <name>Task 3: Test the store</name>
  <files>
    tests/test_store.py,
    src/notes/store.py
  </files>
  <action>Cover saving and listing.</action>
  <verify>pytest -q tests/test_store.py</verify>
  <done>AC-3 satisfied</done>
</task>

<task type="checkpoint:human-action" gate="blocking">
  <action>Sign in to the sync service</action>
  <instructions>Open the link in your mail.</instructions>
  <verification>notes whoami</verification>
  <resume-signal>Type "done"</resume-signal>
</task>

<task type="checkpoint:human-verify" gate="blocking">
  <what-built>Saved notes</what-built>
  <how-to-verify>Add a note and restart.</how-to-verify>
  <resume-signal>Type "approved"</resume-signal>
</task>

</tasks>

<boundaries>

## DO NOT CHANGE
- `db/schema.sql`, migrations/ (applied in production)
- The public API

## SCOPE LIMITS
- src/ui/ comes later

</boundaries>

<verification>
- [ ] pytest -q
</verification>

<success_criteria>
- Notes survive a restart
</success_criteria>

<output>
Write the summary.
</output>
"""

_FRAGMENTS = r"""
<task>¦<task type="auto">¦</task>¦<tasks>¦</tasks>¦<action>¦</action>¦<files>¦</files>¦<name>
</name>¦<done>¦<options>¦<option>¦</option>¦<feature>¦</feature>¦<verify/>¦<boundaries>¦<acton>
</boundaries>¦<context>¦</context>¦<notes>¦</notes>¦</taks>¦<task¦</¦<¦>¦/¦</invoke>¦<!--¦-->
```¦```py¦````¦~~~¦`¦**¦"¦'¦\¦(¦)¦[¦]¦{¦}¦](¦---¦...¦: ¦- ¦#¦## ¦&a ¦*a¦!!x ¦? ¦, ¦;¦ and ¦ / ¦|
—¦@¦.¦..¦~¦{a,b}¦{1..9999}¦a/b.py¦## DO NOT CHANGE¦DO NOT CHANGE:¦## SCOPE LIMITS¦## Boundaries
## Context¦except¦AC-1¦AC-S2¦AC-1.2b¦ through ¦all ACs¦delegation: ¦files_modified: ¦<<<<<<< x
"""
FRAGMENTS = (
    *_FRAGMENTS.strip().replace("\n", "¦").split("¦"),
    *"\n\n\r \t\0\x85\ufeffİ²😀",
    *("\n\n", "\r\n", "  "),
)


def meaning(plan):
    """All that a run would act on, without the places."""
    return {
        "delegation": plan.delegation,
        "depends_on": [item.value for item in plan.depends_on],
        "files_modified": [ref.path for ref in plan.files_modified],
        "references": [ref.path for ref in plan.references],
        "protected": plan.protected,
        "criteria": [criterion.id for criterion in plan.criteria],
        "tasks": [
            (
                task.type,
                task.name,
                [ref.path for ref in task.files],
                [cite.value for cite in task.cites],
                [option.name for option in task.options],
                {tag: body.value for tag, body in task.fields.items() if tag != "options"},
            )
            for task in plan.tasks
        ],
    }


def damage(text, random):
    """`text` after a few insertions, deletions and copies."""
    for _ in range(random.choice((1, 1, 2, 4, 12))):
        start = random.randint(0, len(text))
        if random.random() < 0.5:
            start = text.rfind("\n", 0, start) + 1
        end = min(len(text), start + random.choice((0, 0, 1, 1, 8, 60, 2000)))
        source = random.randint(0, len(text))
        junk = "".join(random.choices(FRAGMENTS, k=random.choice((1, 1, 2, 6))))
        inserted = random.choice(("", junk, junk, f"{junk}\n", text[source : source + 200]))
        text = text[:start] + inserted + text[end:]
    return text


def check_places(plan):
    """Every place that a plan reports lies inside its text, and its tasks are in order."""
    parts = [
        *plan.problems,
        *plan.frontmatter,
        *plan.sections.values(),
        *plan.criteria,
        *plan.boundaries,
        *plan.comments,
        *plan.tasks,
    ]
    refs = [*plan.files_modified, *plan.references]
    refs += [ref for boundary in plan.boundaries for ref in boundary.paths]
    for task in plan.tasks:
        parts += [*task.fields.values(), *task.cites, *task.options, *task.attributes.values()]
        refs += task.files
    spans = [part.span for part in (*parts, *refs)]
    spans += [problem.repair[0] for problem in plan.problems if problem.repair]
    for start, end in spans:
        assert 0 <= start <= end <= len(plan.text), (start, end)
    assert all(ref.path for ref in refs)
    assert all(task.name for task in plan.tasks)
    assert [task.number for task in plan.tasks] == list(range(1, len(plan.tasks) + 1))
    assert [task.span for task in plan.tasks] == sorted(task.span for task in plan.tasks)
