"""Realistic slips to put into a plan. They use no part of paul-lint, so share none of its faults.

A slip takes a plan's text and a random source. It returns None when the plan has no place for it.
"""

import re
from typing import NamedTuple

SLIPS = {}
FIELDS = "name|files|action|verify|done"
SECTIONS = "objective|context|acceptance_criteria|boundaries|verification|success_criteria|output"
AUTO_TASK = r'(?ms)^<task type="auto">\n.*?^</task>\n'
PATH = r"[\w.-]+(?:/[\w.-]+)+\.\w+"


class Mutant(NamedTuple):
    text: str
    places: list[tuple[int, int]]
    """Ranges of `text` where a finding about the slip belongs."""


def slip(function):
    SLIPS[function.__name__.replace("_", "-")] = function
    return function


def pick(pattern, text, rng, span=None):
    matches = list(re.compile(pattern).finditer(text, *(span or (0, len(text)))))
    return rng.choice(matches) if matches else None


def put(text, span, new, *others):
    """Replace `span`. `others` are further places, in the original text, that show the slip."""
    start, end = span
    shift = len(new) - (end - start)
    moved = [tuple(at + shift if at >= end else at for at in other) for other in others]
    return Mutant(text[:start] + new + text[end:], [(start, start + len(new)), *moved])


def rewrite(pattern, new, text, rng, span=None):
    """Replace group `it` of a random match; `new` is a text, or a function of the old one."""
    match = pick(pattern, text, rng, span)
    return match and put(
        text, match.span("it"), new(match["it"]) if callable(new) else new, match.span()
    )


def typo(word, rng):
    """Drop, double or swap a letter."""
    spots = [m.start() for m in re.finditer(r"(?<=\w)([a-z])(?=[a-z])(?!\1)", word)]
    at = rng.choice(spots or [len(word) - 1])
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    options = [head + tail, head + letter * 2 + tail, head + tail[:1] + letter + tail[1:]]
    return rng.choice([option for option in options if option != word])


def front(text):
    match = re.match(r"(?s)---\n(.*?\n)---\n", text)
    return match.span(1) if match else (0, 0)


def in_front(pattern, new, text, rng):
    return rewrite(f"(?m){pattern}", new, text, rng, front(text))


def add_key(line, text, rng):
    return in_front(r"^phase:.*\n(?P<it>)", line + "\n", text, rng)


def in_task(pattern, new, text, rng, task=AUTO_TASK):
    found = pick(task, text, rng)
    mutant = found and rewrite(pattern, new, text, rng, found.span())
    return mutant and Mutant(mutant.text, [*mutant.places, (found.start(), found.start())])


def checkpoint(kind):
    return rf'(?ms)^<task type="checkpoint:{kind}".*?^</task>\n'


def task_file(text, rng):
    files = pick(r"(?s)<files>(.*?)</files>", text, rng)
    return files and pick(rf"(?<![\w/.~\])*-]){PATH}(?![\w/*{{])", text, rng, files.span(1))


@slip
def unclosed_field(text, rng):
    return in_task(rf"(?s)<({FIELDS})>.*?(?P<it></\1>)", "", text, rng)


@slip
def unclosed_task(text, rng):
    return rewrite(r"(?ms)^<task type.*?^(?P<it></task>\n)", "", text, rng)


@slip
def unclosed_section(text, rng):
    return rewrite(rf"(?ms)^<({SECTIONS}|tasks)>\n.*?^(?P<it></\1>)", "", text, rng)


@slip
def unopened_field(text, rng):
    return in_task(rf"(?ms)^ +(?P<it><({FIELDS})>).*?</\2>", "", text, rng)


@slip
def unopened_task(text, rng):
    return rewrite(r"(?ms)^(?P<it><task type[^\n]*\n).*?^</task>", "", text, rng)


@slip
def unopened_section(text, rng):
    return rewrite(rf"(?ms)^(?P<it><({SECTIONS}|tasks)>\n).*?^</\2>", "", text, rng)


@slip
def closing_tag_without_slash(text, rng):
    return in_task(rf"(?s)<({FIELDS})>.*?<(?P<it>/)\1>", "", text, rng)


@slip
def tag_without_bracket(text, rng):
    return in_task(rf"</(?:{FIELDS})(?P<it>>)\n", "", text, rng)


@slip
def misspelt_closing_tag(text, rng):
    return in_task(rf"(?s)<({FIELDS})>.*?</(?P<it>\1)>", lambda tag: typo(tag, rng), text, rng)


@slip
def wrong_closing_tag(text, rng):
    return in_task(r"(?s)<(verify|action)>.*?</(?P<it>\1)>", "done", text, rng)


@slip
def misspelt_field(text, rng):
    tag = rng.choice(FIELDS.split("|"))
    wrong = typo(tag, rng)
    pattern = rf"(?s)(?P<it><{tag}>.*?</{tag}>)"
    return in_task(pattern, lambda old: old.replace(f"{tag}>", f"{wrong}>"), text, rng)


@slip
def misspelt_section(text, rng):
    tag = rng.choice(["boundaries", "acceptance_criteria", "verification", "objective", "tasks"])
    wrong = typo(tag, rng)
    pattern = rf"(?ms)^(?P<it><{tag}>\n.*?^</{tag}>)"
    return rewrite(pattern, lambda old: old.replace(f"{tag}>", f"{wrong}>"), text, rng)


@slip
def doubled_closing_tag(text, rng):
    return rewrite(r"(?m)^(?P<it></tasks?>\n)", lambda tag: tag * 2, text, rng)


@slip
def doubled_field(text, rng):
    return in_task(r"(?P<it> *<(verify|files|done)>.*</\2>\n)", lambda old: old * 2, text, rng)


@slip
def doubled_task(text, rng):
    return rewrite(f"(?ms)(?P<it>{AUTO_TASK[5:]})", lambda old: f"{old}\n{old}", text, rng)


@slip
def task_after_tasks(text, rng):
    match = pick(r"(?ms)^(<task type(?:(?!^<task ).)*?^</task>\n)\s*(</tasks>\n)", text, rng)
    return match and put(text, match.span(), f"{match[2]}\n{match[1]}")


@slip
def cut_off(text, rng):
    tasks = pick(r"(?ms)^<tasks>\n(.+)^</tasks>", text, rng)
    if not tasks:
        return None
    end = rng.randrange(*tasks.span(1))
    opened = max(text.rfind("<task ", 0, end), tasks.start())
    return Mutant(text[:end], [(opened, end)])


@slip
def emptied(text, rng):
    return Mutant(
        rng.choice(["", "\n", text[: front(text)[1] + 4] * bool(front(text)[1])]), [(0, 999)]
    )


@slip
def nul_bytes(text, rng):
    at = rng.randrange(len(text))
    return put(text, (at, at), "\0" * rng.choice([1, 8, 512]))


@slip
def merge_conflict(text, rng):
    def conflict(line):
        return f"<<<<<<< HEAD\n{line}=======\n{line.replace('e', 'a', 1)}>>>>>>> feature\n"

    return rewrite(r"(?m)^(?P<it>.+\n)", conflict, text, rng)


@slip
def leftover_tool_tag(text, rng):
    tail = rng.choice(["</content>\n", "</invoke>\n", "</content>\n</invoke>\n", "</parameter>\n"])
    return put(text, (len(text), len(text)), "\n" + tail)


@slip
def template_placeholder(text, rng):
    tag, filler = rng.choice(
        [
            ("action", "[Specific implementation]"),
            ("verify", "[Command or check]"),
            ("verify", "TODO"),
            ("files", "path/to/file.ext"),
            ("name", "Task 2: [Action-oriented name]"),
            ("done", "[Acceptance criteria]"),
        ]
    )
    return in_task(rf"(?s)<{tag}>(?P<it>.*?)</{tag}>", filler, text, rng)


@slip
def invalid_yaml(text, rng):
    line = rng.choice(['title: "Add it', "goal: Fix: the login", "tags: [a, b", "\towner: me"])
    return add_key(line, text, rng)


@slip
def unclosed_frontmatter(text, rng):
    start, end = front(text)
    return end and put(text, (end, end + 4), "", (0, start))


@slip
def unopened_frontmatter(text, rng):
    start, end = front(text)
    return end and put(text, (0, start), "", (end, end))


@slip
def duplicate_key(text, rng):
    return in_front(r"^(?P<it>(?:wave|plan|autonomous|type): .+\n)", lambda s: s * 2, text, rng)


@slip
def misspelt_key(text, rng):
    keys = "phase|depends_on|files_modified|autonomous|wave|plan_type"
    return in_front(rf"^(?P<it>{keys}):", lambda key: typo(key, rng), text, rng)


@slip
def missing_key(text, rng):
    mutant = in_front(r"^(?P<it>(?:phase|plan): .+\n)", "", text, rng)
    return mutant and Mutant(mutant.text, [*mutant.places, (0, 0)])


@slip
def misspelt_delegation_key(text, rng):
    return add_key(f"{typo('delegation', rng)}: auto", text, rng)


@slip
def unknown_delegation(text, rng):
    mode = rng.choice([typo("auto", rng), typo("parallel", rng), typo("codex", rng), "yes"])
    return add_key(f"delegation: {mode}", text, rng)


@slip
def wrong_value_type(text, rng):
    key, value = rng.choice(
        [("wave", "first"), ("wave", "[1]"), ("autonomous", "maybe"), ("autonomous", "ture")]
    )
    return in_front(rf"^{key}: (?P<it>.+)", value, text, rng)


@slip
def misspelt_plan_type(text, rng):
    return in_front(r"^\w*type: (?P<it>execute|research)", lambda s: typo(s, rng), text, rng)


@slip
def wrong_phase(text, rng):
    return in_front(r'^phase: "?(?P<it>\d+)', lambda old: f"{int(old) + 1:02}", text, rng)


@slip
def wrong_plan_number(text, rng):
    return in_front(r'^plan: "?(?P<it>\d+)"?$', lambda old: f"{int(old) + 1:02}", text, rng)


@slip
def misspelt_task_type(text, rng):
    pattern = r'(?m)^<task type="(?P<it>auto|checkpoint:(?:human-verify|decision))"'
    return rewrite(pattern, lambda kind: typo(kind, rng), text, rng)


@slip
def task_without_type(text, rng):
    return rewrite(r'(?m)^<task(?P<it> type="auto")>', "", text, rng)


@slip
def missing_field(text, rng):
    return in_task(rf"(?ms)^(?P<it> *<({FIELDS})>.*?</\2>\n)", "", text, rng)


@slip
def empty_field(text, rng):
    return in_task(rf"(?s)<({FIELDS})>(?P<it>.+?)</\1>", rng.choice(["", "\n  "]), text, rng)


@slip
def checkpoint_without_steps(text, rng):
    pattern = r"(?s)(?P<it><(how-to-verify|what-built)>.*?</\2>)"
    return in_task(pattern, "", text, rng, checkpoint("human-verify"))


@slip
def decision_without_options(text, rng):
    return in_task(r"(?s)(?P<it><options>.*</options>)", "", text, rng, checkpoint("decision"))


@slip
def autonomous_with_checkpoint(text, rng):
    found = pick(checkpoint(r"[\w-]+"), text, rng)
    return found and in_front(r"^autonomous: (?P<it>false)", "true", text, rng)


@slip
def not_autonomous_without_checkpoint(text, rng):
    tasks = pick(AUTO_TASK, text, rng) and '"checkpoint' not in text
    return tasks and in_front(r"^autonomous: (?P<it>true)", "false", text, rng)


@slip
def undefined_criterion(text, rng):
    return in_task(r"<done>\s*AC-(?P<it>\d+)[ :,](?!through|to )", "77", text, rng)


@slip
def deleted_criterion(text, rng):
    cited = pick(r"<done>\s*(AC-\d+)[ :,]", text, rng)
    match = cited and pick(rf"(?ms)^#+ {cited[1]}:.*?(?=^#+ AC-|^</acceptance)", text, rng)
    if not match:
        return None
    dones = [done.span() for done in re.finditer(r"(?s)<done>.*?</done>", text)]
    return put(text, match.span(), "", *dones)


@slip
def duplicate_criterion(text, rng):
    return rewrite(r"(?ms)^#+ AC-1:.*?^#+ AC-(?P<it>2):", "1", text, rng)


@slip
def uncited_criterion(text, rng):
    count = len(re.findall(r"(?m)^#+ AC-\d+", text))
    new = f"## AC-{count + 1}: Errors are logged\nGiven a failure\nThen it is logged\n\n"
    tasks = count and pick(AUTO_TASK, text, rng)
    return tasks and rewrite(r"(?m)^(?P<it>)</acceptance_criteria>", new, text, rng)


@slip
def file_not_in_files_modified(text, rng):
    listed = pick(r"(?m)^files_modified:", text, rng, front(text))
    return listed and in_task(r"<files>(?P<it>)", "billing/invoice_totals.py, ", text, rng)


@slip
def files_modified_lost_an_entry(text, rng):
    file = task_file(text, rng)
    entry = file and pick(rf"(?m)^ +- {re.escape(file[0])}\n", text, rng, front(text))
    if not entry:
        return None
    uses = [use.span() for use in re.finditer(re.escape(file[0]), text)]
    return put(text, entry.span(), "", *uses)


@slip
def misspelt_task_file(text, rng):
    file = task_file(text, rng)
    listed = file and file[0] in text[: front(text)[1]]
    return listed and put(text, file.span(), typo(file[0], rng))


@slip
def protected_task_file(text, rng):
    file = task_file(text, rng)
    heading = file and pick(r"(?mi)^#+ DO NOT CHANGE\n", text, rng)
    bullet = file and rng.choice(["- {}\n", "- `{}`\n"]).format(file[0])
    return heading and put(text, (heading.end(), heading.end()), bullet, file.span())


@slip
def misspelt_protected_path(text, rng):
    pattern = r"(?mi)^#+ DO NOT CHANGE\n(?P<it>)"
    return rewrite(pattern, f"- .paul/{typo('project', rng).upper()}.md\n", text, rng)


@slip
def misspelt_boundary_heading(text, rng):
    heading = rng.choice(["DO NOT CHNAGE", "DO NOT CHANG", "DO NTO CHANGE"])
    return rewrite(r"(?m)^#+ (?P<it>DO NOT CHANGE)\n+- ", heading, text, rng)


@slip
def unresolved_dependency(text, rng):
    return in_front(r"^depends_on: (?P<it>\[.*\])", '["97-03"]', text, rng)


@slip
def depends_on_itself(text, rng):
    own = re.search(r'(?m)^phase: "?([\d.]+)-.*\nplan: "?(\d+)"?$', text)
    return own and in_front(r"^depends_on: (?P<it>\[.*\])", f'["{own[1]}-{own[2]}"]', text, rng)


@slip
def dead_reference(text, rng):
    line = rng.choice(["@docs/billing-notes.md\n", "@.paul/phases/97-gone/97-01-SUMMARY.md\n"])
    return rewrite(r"(?m)^<context>\n(?P<it>)", line, text, rng)


@slip
def delegated_task_says_as_above(text, rng):
    delegated = add_key("delegation: auto", text, rng)
    words = rng.choice(["Same as above, for the admin page.", "Repeat the previous task here."])
    pattern = r"(?s)<action>(?P<it>.*?)</action>"
    return delegated and in_task(pattern, words, delegated.text, rng)


@slip
def parallel_with_one_task(text, rng):
    return text.count("<task ") == 1 and add_key("delegation: parallel", text, rng)


@slip
def verify_cannot_fail(text, rng):
    command = rng.choice(["npm test || true", "echo done", "pytest -q; exit 0"])
    return in_task(r"(?s)<verify>(?P<it>.*?)</verify>", command, text, rng)


@slip
def verify_never_ends(text, rng):
    command = rng.choice(["npm run dev", "tail -f app.log", "npx jest --watch"])
    return in_task(r"(?s)<verify>(?P<it>.*?)</verify>", command, text, rng)


@slip
def verify_destroys(text, rng):
    command = rng.choice(["git reset --hard && npm test", "rm -rf src && make", "git push --force"])
    return in_task(r"(?s)<verify>(?P<it>.*?)</verify>", command, text, rng)


@slip
def mojibake(text, rng):
    damaged = "Zażółć — gotowe. ".encode().decode("cp1252", "ignore")
    return in_task(r"<action>\s*(?P<it>)", damaged, text, rng)
