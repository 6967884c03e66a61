"""Scores the encoding diagnosis: generated damage, and ordinary edits to a corpus.

    python tests/benchmarks/encoding_corpus.py CORPUS [--catalogues FOLDER]

FOLDER holds gettext catalogues (`LANGUAGE/LC_MESSAGES/*.po`), as a source of real sentences.
"""

import argparse
import random
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from paul_lint import Plugins, Project, find_plans, read_plan
from paul_lint_encoding.diagnosis import diagnose
from paul_lint_encoding.languages import LANGUAGES
from paul_lint_encoding.policy import Policy
from paul_lint_encoding.rules import RULES
from support.damage import SENTENCES, damaged_files, misread

PUNCTUATION = str.maketrans({"—": "-", "–": "-", "→": "->", "’": "'", "“": '"', "”": '"'})


def outcome(before, damaged, intended):
    diagnosis = diagnose(before, damaged, Policy())
    if diagnosis.repaired is None:
        return "rejected" if diagnosis.faults else "missed"
    return "exact" if diagnosis.repaired == intended else "wrong"


def ordinary_edits(text, other, rng):
    end = "\r\n" if "\r\n" in text else "\n"
    lines = text.split(end)
    yield text + other.replace("\r\n", "\n").replace("\n", end)
    yield text + end.join(rng.choice(sentences) for sentences in SENTENCES.values())
    yield end.join(line for line in lines if rng.random() > 0.3)
    yield end.join(line for line in lines if line.isascii())
    yield end.join(rng.sample(lines, len(lines)))
    yield end.join(f"  {line}" for line in lines)
    yield end.join(f"{line}?" if rng.random() < 0.3 else line for line in lines)
    yield end.join(" ".join(w for w in line.split(" ") if rng.random() > 0.1) for line in lines)
    yield text.replace("- [ ]", "- [x]").replace("Task", "Step").replace("the ", "that ")
    yield text.translate(PUNCTUATION)


def score_corpus(corpus):
    plans = [read_plan(path) for path in find_plans(corpus)]
    rng, counts = random.Random(0), Counter()
    for plan in plans:
        edits = ordinary_edits(plan.text, rng.choice(plans).text, rng)
        for before, after in [(None, plan.text), *((plan.text.encode(), edit) for edit in edits)]:
            diagnosis = diagnose(before, after.encode(), Policy(), markdown=True)
            counts["edits"] += 1
            if not diagnosis.clean:
                counts["alarms"] += 1
                print(plan.path, diagnosis.repairs, diagnosis.faults[:1])
    project = Project(corpus, Plugins({}))
    findings = [found for plan in plans for rule in RULES for found in rule.check(plan, project)]
    print(f"{len(plans)} plans: {counts['alarms']} alarms in {counts['edits']} edits")
    print(f"Lint: {len(findings)} findings")


def score_catalogues(folder):
    sentences = defaultdict(set)
    for path in folder.rglob("LC_MESSAGES/*.po"):
        found = re.findall(r'(?m)^(?:msgstr\S* )?"(.*)"$', path.read_text("utf-8"))
        sentences[path.parts[-3]].update(text for text in found if not text.isascii())
    every = [text for texts in sentences.values() for text in texts]
    alarms = sum(not diagnose(None, text.encode(), Policy()).clean for text in every)
    print(f"{alarms} alarms on {len(every)} sound sentences in {len(sentences)} locales")
    rng, counts = random.Random(7), defaultdict(Counter)
    for code in sorted(LANGUAGES.keys() & sentences.keys()):
        pool = sorted(sentences[code])
        for size in (1, 2, 3, 10, 40) * 10:
            text = "\n".join(rng.sample(pool, size)) + "\n"
            damaged = [misread(text, page).encode() for page in ("cp1250", "cp1252")]
            for page in LANGUAGES[code].code_pages:
                if text.encode(page, "replace").decode(page) == text:
                    damaged.append(text.encode(page))
            counts[code == "pl"].update(outcome(None, data, text.encode()) for data in damaged)
    print("New files in Polish:", dict(counts[True]), "in other languages:", dict(counts[False]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--catalogues", type=Path)
    args = parser.parse_args()
    outcomes = Counter(outcome(c.before, c.damaged, c.intended) for c in damaged_files())
    print(f"{outcomes.total()} generated files:", dict(outcomes))
    score_corpus(args.corpus)
    if args.catalogues:
        score_catalogues(args.catalogues)


if __name__ == "__main__":
    main()
