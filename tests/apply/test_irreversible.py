"""Which wordings order a deploy, a push or a migration."""

import pytest

from paul_lint import Task, Text
from paul_lint_decide.irreversible import irreversible_step

ORDERS = """\
Commit and push.
Commit the version bump and push
Fix: Commit, push, and confirm CI passes
Tag it. Push.
Push it to GitHub
Force-push the feature branch.
Don't forget to run `git push`.
Do not edit the tests, then run `git push`.
Run `git -C web push origin main`.
Run `bash scripts/deploy.sh`
Run scripts/deploy-prod.sh.
Finish with ./deploy.sh.
Run the deploy script.
Run `npx vercel`.
Run `rsync -a dist/ prod:/srv`
scp app.tar deploy@example.com:
kubectl -n web apply -f app.yaml
terraform -chdir=infra apply
gcloud run deploy api
npm publish --dry-run && npm publish
Release version 2.0 to PyPI.
Migrate the users table.
flask db upgrade
npm run migration:run
Zrób commit i push.
Wdróż aplikację na produkcję.
Zbuduj, a następnie wypchnij zmiany.
Zmigruj bazę danych.
Uruchom wszystkie migracje.
Wgraj pliki na serwer."""
TALK = """\
Write the deploy script.
Create scripts/deploy.sh with a usage line.
Create a workflow that runs `npm publish` on tags.
Trigger: push tags matching v*
Create a migration that adds the users table.
Migrate the routes to the new client.
Migrate the table component to hooks.
Push to the array each item; then deploy is documented
Implement pop and push.
Run `npm publish --dry-run`.
Run `rsync -a src/ build/`.
Run `git stash push`.
Run the migration tests.
Run `bash scripts/verify-release-package.sh`.
Napisz skrypt wdrożenia i plik migracji.
Nie uruchamiaj `git push`."""


def step(action):
    return irreversible_step(Task(1, "auto", "Work", {"action": Text(action)}, ()))


@pytest.mark.parametrize("action", ORDERS.splitlines())
def test_an_order_is_found(action):
    assert step(action)


@pytest.mark.parametrize("action", TALK.splitlines())
def test_writing_about_it_is_no_order(action):
    assert step(action) is None
