"""Builds small plans for the tests of apply."""

from paul_lint.testing.scratch import ScratchProject

HUMAN_VERIFY = """<task type="checkpoint:human-verify" gate="blocking">
  <what-built>The page</what-built>
  <how-to-verify>Open it and look.</how-to-verify>
  <resume-signal>Type "approved"</resume-signal>
</task>"""

DECISION = """<task type="checkpoint:decision" gate="blocking">
  <decision>Where notes are kept</decision>
  <context>Both would do.</context>
  <options>
    <option id="files"><name>Plain files</name><pros>Simple</pros><cons>Slow</cons></option>
    <option id="sqlite"><name>SQLite</name><pros>Fast</pros><cons>Opaque</cons></option>
  </options>
  <resume-signal>Select: files or sqlite</resume-signal>
</task>"""


def human_action(verification):
    return f"""<task type="checkpoint:human-action" gate="blocking">
  <action>Fetch the licence</action>
  <instructions>Save it as licence.txt.</instructions>
  <verification>{verification}</verification>
  <resume-signal>Type "done"</resume-signal>
</task>"""


def task(files, verify=None, action="Write the content.", name=None):
    """An auto task. By default its check is that the first of its files exists."""
    first = files.split(",")[0]
    return f"""<task type="auto">
  <name>{name or f"Make {first}"}</name>
  <files>{files}</files>
  <action>{action}</action>
  <verify>{verify or f"test -f {first}"}</verify>
  <done>The content is there.</done>
</task>"""


def plan(*tasks, delegation="auto", protect=(), verification="", depends_on=(), number="01"):
    autonomous = "false" if any("checkpoint" in each for each in tasks) else "true"
    bullets = "".join(f"- {bullet}\n" for bullet in protect)
    body = "\n\n".join(tasks)
    parts = [
        f"---\nphase: 01-example\nplan: {number}\ntype: execute\nwave: 1\n"
        f"depends_on: {list(depends_on)}\nautonomous: {autonomous}\n"
        + (f"delegation: {delegation}\n" if delegation else "")
        + "---",
        "<objective>\n## Goal\nHave the content.\n</objective>",
        f"<tasks>\n{body}\n</tasks>",
        f"<boundaries>\n## DO NOT CHANGE\n{bullets}</boundaries>" if protect else "",
        f"<verification>\n{verification}\n</verification>" if verification else "",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def project_with(root, *tasks, files=None, use_git=True, **options):
    """A scratch project in which the plan and `files` are committed."""
    project = ScratchProject(root, use_git=use_git)
    project.write(files or {})
    project.write_plan(plan(*tasks, **options))
    if use_git:
        project.commit()
    return project


def work_tree(project):
    """The files outside `.paul/`."""
    return {path: data for path, data in project.tree().items() if not path.startswith(".paul/")}
