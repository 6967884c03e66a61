"""A plugin of simple rules, so that the engine's tests do not depend on the built-in ones."""

import re

from paul_lint import Finding, Fix, Span, hookimpl, rule


def word_rule(name, word, severity, replacement=None, *, safe=True, blocking=False):
    @rule(name, severity, blocking=blocking, fails={"has-the-word": word})
    def check(plan, project):
        """The word is not welcome here."""
        for match in re.finditer(re.escape(word), plan.text):
            span = Span(*match.span())
            fix = Fix("Replace it", ((span, replacement),), safe=safe)
            yield Finding(span, f"'{word}' is not welcome.", None if replacement is None else fix)

    return check


RULES = [
    word_rule("toy-error", "BAD", "error"),
    word_rule("toy-warning", "ODD", "warning"),
    word_rule("toy-info", "HMM", "info"),
    word_rule("toy-blocking", "GARBAGE", "error", blocking=True),
    word_rule("toy-typo", "TEH", "error", "the"),
    word_rule("toy-chain", "ETH", "warning", "TEH"),
    word_rule("toy-lines", "SPLIT", "warning", "one\ntwo"),
    word_rule("toy-unsafe", "MAYBE", "warning", "surely", safe=False),
]


@hookimpl
def paul_rules():
    return RULES
