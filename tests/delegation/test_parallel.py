from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paul_lint import INLINE, Assignment
from support.delegation import CHECKPOINT, FILE_LISTS, job, real_files, task


def schedule(root, *tasks, assignments={}, mode="parallel", **options):  # noqa: B006
    made = job(root, *tasks, mode=mode, **options)
    return made.project.hook.paul_schedule(job=made, assignments=assignments)


def waves(root, *tasks, **options):
    return [slot.wave for slot in schedule(root, *tasks, **options).values()]


def separate(count):
    return [task(f"f{n}.txt") for n in range(count)]


def test_other_modes_get_no_schedule(tmp_path):
    assert schedule(tmp_path, *separate(2), mode="auto") is None


@pytest.mark.parametrize("names", ["a b c d", "one two three four", "f1 f2 f3 f4"])
@pytest.mark.parametrize(
    ("files", "action"),
    [
        ("X.txt", "Create X.txt with a line that says `hello`. Write one line. MARK_X"),
        ("out/X.txt", "Utwórz plik out/X.txt i wpisz w nim jedno słowo."),
        ("src/X.py", "Create src/X.py in src/ with a function `get_value()` that returns 1."),
        ("X/index.ts", "Add `sayHello()` to X/index.ts and export it from index.ts."),
        ("X/README.md", "Write README.md for the X package."),
        ("src/X.py, tests/test_X.py", "Implement src/X.py and test it."),
        ("docs/part-X.md", "Write the file. Do not git commit."),
    ],
)
def test_one_job_on_four_files_is_one_wave(tmp_path, names, files, action):
    tasks = [
        task(files, action, f"Task {n}: Write {files}", f"test -f {files}").replace("X", name)
        for n, name in enumerate(names.split(), 1)
    ]
    assert waves(tmp_path, *tasks) == [1, 1, 1, 1]


def test_unrelated_work_is_one_wave(tmp_path):
    tasks = (
        task("src/slug.py", "Add `slugify(text)`, which makes text safe for a URL.", "Slugs"),
        task("src/money.py", "Add `format_price(cents)` with two decimals.", "Prices"),
        task("README.md", "Mend the spelling of the title.", "Typo"),
        task("site/style.css", "Make links blue.", "Links"),
    )
    assert waves(tmp_path, *tasks) == [1, 1, 1, 1]


@pytest.mark.parametrize(
    ("files", "action"),
    [
        ("src/note_store.py", "Read src/note_store.py first."),
        ("src/note_store.py", "Call what is in **note_store.py**."),
        ("src/note_store.py", "Keep them in the NoteStore."),
        ("src/note_store.py", "Keep them in the note store."),
        ("src/note_store.py", "Użyj modułu note_store."),
        ("src/a.py", "from src.a import x"),
        ("src/a.py", "Start with `import a`."),
        ("src/db.ts", "import { x } from '@/src/db'"),
        ("src/auth/index.ts", "Guard it with auth."),
        ("app/[id]/page.tsx", "Link to app/[id]/page.tsx."),
        ("a.txt", "Copy ./a.txt."),
        ("a.txt", "Skopiuj plik A.TXT"),
        ("data/a.txt", "Join all that is in data/."),
        ("data/a.txt", "Join data/*.txt"),
        ("data/a.txt", "Read data\\a.txt"),
        ("data/", "Read data/rows.csv."),
        ("data/*.csv", "Read data/rows.csv."),
        ("README.md", "Translate the README."),
        ("a.txt", "Use the result of Task 1."),
        ("a.txt", "After tasks 1-3."),
        ("a.txt", "As T1 established."),
        ("a.txt", "Build on the previous task."),
        ("a.txt", "Build on the first task."),
        ("a.txt", "Użyj wyniku z zadania 1."),
        ("a.txt", "Jak w tasku #1."),
        ("a.txt", "Jak w poprzednim zadaniu."),
    ],
)
def test_a_task_waits_for_what_it_mentions(tmp_path, files, action):
    slots = schedule(tmp_path, task(files), task("other/out.css", action))
    assert slots[2].wave == 2
    assert "task 1" in slots[2].reason


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (task("a.txt", "Copy b.txt."), task("b.txt")),
        (task("a.txt", "Keep the figures for task 2."), task("b.txt")),
        (task("a.txt"), task("b.txt", verify="cmp a.txt b.txt")),
        (task("x.py", "Add `load_rows`."), task("y.py", "Print what `load_rows` gives.")),
        (task("x.py", "Speed up load_rows()."), task("y.py", "Stop calling load_rows() twice.")),
        (task("x.py"), task("tests/test_y.py")),
        (task("tests/test_y.py"), task("x.py")),
        (task("package.json"), task("x.ts")),
        (task("db/001.sql"), task("x.py")),
        (task("api/x.py"), task("web/Y.tsx")),
        (task("x.py"), task("CHANGELOG.md")),
        (task("x.py"), task("y.py", name="Wire it up")),
        (task("api/x.py", "Serve.", "Invoice endpoint"), task("cli/invoices.py", "List them.")),
    ],
)
def test_other_signs_of_dependence(tmp_path, first, second):
    assert waves(tmp_path, first, second) == [1, 2]


def test_a_number_means_the_task_with_that_label_too(tmp_path):
    first, second = task("a.txt", name="Task 1: A"), task("b.txt", "See task 1.", "Task 2: B")
    assert waves(tmp_path, CHECKPOINT, first, second) == [1, 2, 3]


def test_an_independent_task_does_not_wait_for_a_chain(tmp_path):
    assert waves(tmp_path, task("a.txt"), task("a.txt"), task("b.txt")) == [1, 2, 1]


@pytest.mark.parametrize("barrier", [CHECKPOINT, task(""), task("z.txt", "Then git commit -a.")])
def test_barriers_run_alone(tmp_path, barrier):
    a, b, c, d = separate(4)
    assert waves(tmp_path, a, b, barrier, c, d) == [1, 1, 2, 3, 3]


def test_an_inline_task_runs_alone(tmp_path):
    assert waves(tmp_path, *separate(4), assignments={2: Assignment(INLINE, "")}) == [1, 2, 3, 3]


def test_jobs_bounds_a_wave(tmp_path):
    slots = schedule(tmp_path, *separate(401), jobs=2)
    assert [slots[n].wave for n in (1, 2, 3, 401)] == [1, 1, 2, 201]
    assert slots[3].reason == "wave 1 is full (--jobs 2)"


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.none() | FILE_LISTS | FILE_LISTS, max_size=12), st.integers(1, 5))
def test_shared_files_and_checkpoints_keep_their_order(tmp_path_factory, specs, jobs):
    tasks = [CHECKPOINT if files is None else task(", ".join(files)) for files in specs]
    slots = schedule(tmp_path_factory.getbasetemp(), *tasks, jobs=jobs)
    sizes = Counter(slot.wave for slot in slots.values())
    assert len(slots) == len(specs)
    assert all(slot.reason for slot in slots.values())
    assert sorted(sizes) == list(range(1, len(sizes) + 1))
    assert all(size <= jobs for size in sizes.values())
    for (a, ours), (b, theirs) in combinations(enumerate(specs, 1), 2):
        if not ours or not theirs or real_files(ours) & real_files(theirs):
            assert slots[a].wave < slots[b].wave
