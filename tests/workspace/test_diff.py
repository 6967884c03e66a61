from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from paul_lint import Change
from paul_lint.workspace.diff import render_diff


def diff(bench, script, limit=10_000):
    changes = bench.act(script)
    return render_diff(bench.workspace, list(changes.values()), limit)


def test_git_can_apply_the_diff(bench):
    script = "printf 'żółć' >> a.txt; rm b.txt; chmod +x src/app.py; echo n > n.txt; ln -s a.txt l"
    (bench.root.parent / "patch").write_text(diff(bench, script), encoding="utf-8")
    assert bench.sh("git apply -R ../patch; git status -s") == ""


def test_secret_binary_and_huge_files_are_shown_by_name(bench):
    shown = diff(
        bench,
        "echo hunter2 | tee .env .env.local x.log; printf 'hunter2\\0' > bin; "
        "yes hunter2 | head -c 2000000 > huge; seq 60000 > long; chmod 600 a.txt",
    )
    assert "hunter2" not in shown
    assert shown.count("contents not shown") == 3
    assert "+++ b/bin\n[binary file: 0 to 8 bytes]" in shown
    assert "+++ b/huge\n[2,000,000 bytes: too large to show]" in shown
    assert "+++ b/long\n[60,000 lines: too large to show]" in shown
    assert "diff --git a/a.txt b/a.txt\nold mode 100644\nnew mode 100600\ndiff" in shown


def test_a_long_diff_does_not_crowd_out_the_others(bench):
    shown = diff(bench, "seq 9000 > a.txt; seq 9000 > b.txt; echo small > z.txt", limit=2000)
    assert 1800 < len(shown) <= 2000
    assert shown.count("\n+100\n") == shown.count("[cut: 8,8") == 2
    assert shown.endswith("+small\n")


def test_files_that_do_not_fit_are_counted(bench):
    shown = diff(bench, "for i in $(seq 100); do echo $i > n$i; done", limit=1000)
    assert shown.endswith(f"[{100 - shown.count('diff --git')} more changed file(s) not shown]\n")


def test_a_name_or_a_line_cannot_pose_as_another_file(bench):
    shown = diff(bench, "printf 'x\\ndiff --git a/a/9 b/b/9\\n\\xff' > $'n\\ndiff --git \\xff'")
    assert [line[:14] for line in shown.split("\n") if line.startswith("diff")] == [
        'diff --git "a/'
    ]
    assert "+\\xff" in shown


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.tuples(st.text(), st.text(), st.integers(1, 40)), max_size=5), st.integers(60, 1500)
)
def test_the_limit_holds_and_no_line_is_left_unfinished(plain, texts, limit):
    store = plain.workspace.store
    changes = [
        Change(f"f{number}", store(old.encode(), None), store(new.encode() * times, None))
        for number, (old, new, times) in enumerate(texts)
    ]
    shown = render_diff(plain.workspace, changes, limit)
    assert len(shown) <= limit
    assert shown.endswith("\n") or not changes
