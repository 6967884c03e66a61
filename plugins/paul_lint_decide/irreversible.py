"""Tasks whose effects lie beyond the files, and so are never repeated unasked."""

import re

from paul_lint import INLINE, Decision, Situation, Task

_COMMAND = re.compile(
    r"\b(?:git push|docker push|(?:npm|pnpm|yarn|cargo|poetry|uv) publish|twine upload"
    r"|gh (?:release|pr) (?:create|merge)|kubectl (?:apply|rollout)|helm (?:install|upgrade)"
    r"|(?:terraform|tofu) apply|pulumi up|ansible-playbook|vercel (?:--prod|deploy)"
    r"|(?:wrangler|fly|flyctl|netlify|firebase|cdk|sam|serverless|functions|pages|app) deploy"
    r"|(?:run|make|pnpm|yarn|just|task) (?:db[:-])?(?:deploy|migrate)"
    r"|db[ :](?:push|migrate)|migration (?:up|run)|migrate[ :](?:deploy|dev|up|latest|reset)"
    r"|(?:manage\.py|artisan|drizzle-kit|flyway|knex) (?:migrate|push)|alembic upgrade"
    r"|ef database update|migrations apply)\b|(?<![\w.])\./[\w/]{0,40}deploy(?:\.sh)?(?![\w/.-])"
)
# As an order: the verb opens a sentence or a step. "Write the deploy script" is not one.
_ORDER = re.compile(
    r"(?:^[\s>*#\d.)-]{0,12}|[.;:,] |\b(?:and|then|i|oraz|potem) )(?:re-?)?("
    r"deploy(?= |$|\.(?!\w))(?! (?:script|config|workflow|step|doc|guide|key|job|command))"
    r"|push (?:\w+ ){0,4}to (?:the )?"
    r"(?:origin|remote|github|gitlab|main|master|prod\w*|staging|registry)"
    r"|push (?:the |all )?(?:branch|tags?|commits?|changes|image)\b"
    r"|publish (?:\w+ ){0,4}to (?:npm|pypi|crates)|publish the (?:package|release)"
    r"|migrate (?:\w+ ){0,2}(?:database|db)\b|(?:run|apply|execute) (?:\w+ ){0,3}migrations?\b"
    r"|wdróż|wypchnij|zdeployuj|(?:uruchom|wykonaj|zastosuj) migracj\w+)",
    re.IGNORECASE,
)
_NEGATED = re.compile(
    r"\b(?:not|never|no|don[’']t|avoid|without|nie|bez)\b[^.;]{0,60}$", re.IGNORECASE
)


def irreversible_step(task: Task) -> str | None:
    """The words with which the task orders a deploy, a push or a migration."""
    for line in f"{task.name}\n{task.text('action')}".splitlines():
        for match in (*_COMMAND.finditer(line), *_ORDER.finditer(line)):
            start = match.start(match.lastindex or 0)
            if not _NEGATED.search(line[max(start - 80, 0) : start]):
                return match[match.lastindex or 0]
    return None


def unless_irreversible(situation: Situation, decision: Decision) -> Decision:
    ran = situation.started and not situation.reviewing and situation.executor != INLINE
    repeats = ran and decision.action in ("retry", "redo", "wait")
    if repeats and situation.task and (step := irreversible_step(situation.task)):
        why = f'a task that says "{step}" is not repeated unasked'
        return Decision("escalate", f"{decision.reason.rstrip('.')}; {why}")
    return decision
