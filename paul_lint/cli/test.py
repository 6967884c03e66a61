"""`paul-lint test`: pytest for a project that has no pytest set-up, or an unrelated one."""

from argparse import ArgumentParser, Namespace

from paul_lint.plugins import Plugins


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="plans, case files or folders (the project)")
    add("--no-verify", action="store_true", help="do not run finished plans' verify commands")
    add("--no-cases", action="store_true", help="do not run YAML cases")
    add("-k", dest="keyword", metavar="EXPRESSION", help="only the tests whose names match")
    add("--lf", "--last-failed", action="store_true", help="only the tests that failed last time")
    add("--junitxml", "--junit-xml", metavar="FILE", help="write a JUnit XML report")
    add("--collect-only", action="store_true", help="list the tests, and run none")
    add("-x", "--exitfirst", action="store_true", help="stop at the first failure")
    add("-v", "--verbose", action="count", default=0, help="name each test")
    add("-q", "--quiet", action="count", default=0, help="say less")


def run(args: Namespace, plugins: Plugins) -> int:
    from paul_lint.testing.standalone import run_tests

    return run_tests(args, plugins)
