"""Tasks whose effects lie beyond the files, and so are never repeated unasked."""

import re

from paul_lint import INLINE, Decision, Situation, Task

_FLAGS = r"(?: -[\w-]{1,40}(?:[ =][^\s`-][^\s`]{0,200})?){0,6}"
_SCRIPT = (
    r"(?:[\w./-]{0,60}/)?(?:(?:db|run|do)[_-])?(?:deploy|publish|release|migrate)"
    r"(?:[_-](?:to[_-])?(?!check|test|notes|verify)[a-z]{1,12})?"
)
_COMMAND = re.compile(
    rf"\b(?:(?:git|docker|podman|helm|gem|nuget|supabase db|git subtree){_FLAGS} push"
    rf"|(?:npm|pnpm|yarn|bun|cargo|poetry|uv|hatch|flit|lerna|changeset|vsce){_FLAGS} publish"
    r"|twine upload|gh (?:release|pr) (?:create|merge|upload)|gh workflow run"
    rf"|kubectl{_FLAGS} (?:apply|rollout|delete|set image)|helm{_FLAGS} (?:install|upgrade)"
    rf"|(?:terraform|tofu|terragrunt){_FLAGS} (?:apply|destroy)|(?:pulumi|railway|azd) up"
    r"|ansible-playbook|(?:npx|bunx|dlx) vercel(?! (?:dev|build|env|link|pull))|vercel --prod"
    r"|(?<=`)vercel(?=`)|aws s3 (?:sync|cp)|gcloud (?:[a-z]{1,20} ){1,3}deploy|eas submit"
    r"|(?:rsync|scp) [^`\n]{0,200}? [\w.@-]{2,80}:(?!//)[\w./~-]{0,80}"
    r"|(?:vercel|wrangler|fly|flyctl|netlify|firebase|cdk|sam|serverless|sls|functions|pages|app"
    r"|mvn|kamal|eb|stack|cloudformation|cap \w{1,20}) deploy"
    r"|(?:run|make|pnpm|yarn|just|task) (?:db[:-])?(?:deploy|migrate)"
    r"|(?:(?:npm|pnpm|yarn|bun) run|(?<=`)make) (?:release|publish)(?![\w:-])"
    r"|db[ :](?:push|migrate|upgrade)|migrations?[ :](?:up|run|apply)|database update"
    r"|migrate[ :](?:deploy|dev|up|latest|reset|run|fresh)|ecto\.migrate|(?:goose|dbmate) up"
    r"|(?:manage\.py|artisan|drizzle-kit|flyway|knex) (?:migrate|push)|liquibase update"
    rf"|alembic{_FLAGS} upgrade|(?:bash|sh|python3?|node|tsx|pwsh|[Rr]un|[Uu]ruchom) `?{_SCRIPT}"
    r"\.(?:sh|py|[cm]?[jt]s|ps1))(?![\w])"
    rf"|(?<![\w.])\./{_SCRIPT}(?:\.sh)?(?![\w/-]|\.\w)"
)
_WORDS = r"(?:[\w`'./-]{1,60} )"
_END = r"(?= ?(?:$|[,;)]|\.(?!\w))| (?:and|then|i|oraz)\b)"
# As an order: the verb opens a sentence or a step. "Write the deploy script" is not one.
_ORDER = re.compile(
    r"(?:^[\s>*#\d.)-]{0,12}|[.;:,] |\b(?:and|then|finally|i|oraz|potem|następnie|koniec) )"
    r"(?:re-?|force[ -])?("
    r"deploy(?= |$|[,;]|\.(?!\w))(?! (?:script|config|workflow|step|doc|guide|key|job|command|is ))"
    rf"|push {_WORDS}{{0,4}}to (?:the )?`?(?:origin|upstream|remote|git|github|gitlab|main|master"
    r"|prod\w*|staging|registry|heroku|docker hub)\b"
    r"|push (?:the |all |your |this )?(?:\w+ )?(?:branch|tags?|commits?|changes|image)\b"
    rf"|commit(?:,| and|, and|,? then| &| \+| {_WORDS}{{1,4}}and) push\b"
    rf"|(?:publish|release|upload|ship) {_WORDS}{{0,4}}to (?:the )?"
    r"(?:npm|pypi|crates|prod\w*|staging|registry|app store)"
    rf"|publish (?:the |a )?(?:new )?(?:package|release|crate|version)(?:{_END}| v?\d)"
    rf"|migrate {_WORDS}{{0,3}}(?:database|db|tables?|schema)\b(?! (?:component|view|page))"
    rf"|(?:run|apply|execute) {_WORDS}{{0,3}}migrations?\b(?! (?:tests?|guide))"
    rf"|(?:run|execute|trigger) {_WORDS}{{0,2}}deploy(?:ment)?(?: script|{_END})"
    r"|wdr[oó][żz](?:y[ćc])?\b|wypchn(?:ij|ąć)|(?:z|s|wy)(?:deploy|push)(?:uj|ować)|zmigr(?:uj|ować)"
    r"|(?:zrób|wykonaj|uruchom) (?:commit i )?(?:push|deploy|wdrożenie)\w*|opublikuj"
    rf"|wgraj {_WORDS}{{0,4}}na (?:serwer|produkcj)\w*"
    rf"|(?:uruchom|wykonaj|zastosuj|odpal|puść|przeprowadź) {_WORDS}{{0,2}}migracj\w+)",
    re.IGNORECASE,
)
# A short step with no object, such as "3. Push."
_BARE_ORDER = re.compile(r"(?:^[\s>*#\d.)-]{0,12}|\. |\b[Tt]hen )([Pp]ush(?: it)?)(?:\.(?!\w)|$)")
_NEGATED = re.compile(
    r"\b(?:not|never|no|don[’']t|avoid|without|nie|bez)\b(?:(?!\bthen\b)[^.;]){0,60}$",
    re.IGNORECASE,
)
_REMINDER = re.compile(r"(?i)(?:not|never|don[’']t) forget|nie zapomnij")
# What a file is to do or say later: "a workflow that runs `npm publish`".
_DESCRIBED = re.compile(
    r"(?i)(?:\b(?:that|which|któr[yae]) (?:\w+ )?(?:runs?|calls?|executes?|uruchamia|wywołuje)"
    r"|\b(?:mentions?|contains?|triggers?:))(?:(?!\bthen\b)[^.;]){0,40}$"
)
_REHEARSED = re.compile(r"[^`;&|]{0,60}--dry-?run")


def irreversible_step(task: Task) -> str | None:
    """The words with which the task orders a deploy, a push or a migration."""
    for line in f"{task.name}\n{task.text('action')}".splitlines():
        for pattern in (_COMMAND, _ORDER, _BARE_ORDER):
            for match in pattern.finditer(line):
                start, end = match.span(match.lastindex or 0)
                before = _REMINDER.sub("", line[max(start - 80, 0) : start])
                is_talk = _NEGATED.search(before) or _DESCRIBED.search(before)
                if not is_talk and not _REHEARSED.match(line, end):
                    return line[start:end]
    return None


def unless_irreversible(situation: Situation, decision: Decision) -> Decision:
    ran = situation.started and not situation.reviewing and situation.executor != INLINE
    repeats = ran and decision.action in ("retry", "redo", "wait")
    if repeats and situation.task and (step := irreversible_step(situation.task)):
        why = f'a task that says "{step}" is not repeated unasked'
        return Decision("escalate", f"{decision.reason.rstrip('.')}; {why}")
    return decision
