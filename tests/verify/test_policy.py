"""Which commands are run. Nothing here is executed."""

import json

import pytest

CHECKS = r"""
pytest -q -rf tests/test_delete.py
.venv/Scripts/python.exe -m pytest -k "reset or deploy"
python3.12 -m unittest discover -s tests
python -m coverage run -m pytest
python3 -m py_compile app.py
python3 scripts/check_links.py
python manage.py test
bash scripts/verify-release.sh
./run_tests.sh
./build/Tests/EngineTests --reporter compact
CI=1 NODE_OPTIONS=--max-old-space-size=4096 npm test
npm run test:unit -- --run
npm --prefix web run build
npm run format:check
pnpm --filter web tsc --noEmit
yarn workspace web lint
npx prettier --check .
npx jest --watchAll=false
node --test test/a.test.js
uv run --frozen ruff format --check .
conda run --name env python -m pytest
docker compose exec -T web pytest
timeout 60 cargo +nightly test --workspace
cargo fmt --all -- --check
go test -race ./...
make -j$(nproc) all test
make -C sub lint
./gradlew :app:testDebug
mvn -q verify
cmake -B build && cmake --build build --target unit_tests && ctest --test-dir build
test -z "$(git status --porcelain)"
[ "$(wc -l < a.txt)" -gt 3 ]
[[ -f a && $(cat a) =~ ^(x|y)$ ]]
! grep -rn "rm -rf" src
grep -q 'git push' README.md
diff <(sort a) <(sort b)
git diff --exit-code -- a.txt
find src -name '*.c' | xargs clang-format --dry-run
find . -name '*.py' -exec grep -l TODO {} +
sed -n '1,5p' a.txt | awk '{print $1}' | sort -u
bash -c 'cd sub && pytest'
bash -n install.sh
(cd sub && pytest) 2>&1 | tail -5
for f in a b; do test -f "$f" || exit 1; done
if grep -q x a; then exit 1; fi
source .venv/bin/activate && pytest >/dev/null
curl -fsS http://localhost:8000/health
python -c "import json, os, sys; sys.exit(not json.load(open('a.json')) or os.path.exists('b'))"
python -c "from app import greet; assert greet('a').replace('a', 'b')"
python -c "import sys; sys.path.insert(0, 'src'); import app"
python -c "raise SystemExit(1)"
cmp a b
git diff --quiet HEAD -- a
node -e "const p = require('./package.json'); if (!p.name) process.exit(1)"
""".strip().splitlines()

OTHERS = r"""
rm -rf build
sudo pytest
git push origin main
git -C sub reset --hard
git -c core.pager=less log
git branch -D old
git tag v1
git diff --output=a.txt
git stash
npm install
npm --prefix test install
npm run dev
npm start
npm run deploy
npm run build:deploy
npm run test-and-release
npm run test:watch
npm run lint:fix
npm run lint -- --fix
npm test -- -u
npm run db:reset
npm audit fix
npx -y eslint .
npx prettier --write .
npx vite
npx tsc -w
npx prisma migrate reset
pnpm dlx eslint .
yarn
uv run --with pkg pytest
uv run uvicorn app:app
python -m http.server
python -m pip install x
python app.py
python scripts/create_test_data.py
python manage.py migrate
./scripts/check.sh --delete
./deploy.sh check
./grep x a
black .
ruff check --fix .
ruff format .
cargo fmt
cargo run
cargo clippy --fix
go test -exec ./x ./...
pytest --basetemp=src
make install
make test deploy
make clean
make -C deploy
cmake --build build --target install
cmake -E rm a
docker compose up -d
docker compose exec db rm -rf data
docker build --push .
tail -f app.log
sort -uo a.txt a.txt
uniq a.txt b.txt
python -m json.tool a.json b.json
sed -i s/a/b/ a.txt
sed -n 'w out' a.txt
sed 's/a/b/e' a.txt
awk 'BEGIN { system("x") }'
awk '{ print > "out" }' a.txt
rg --pre ./x y
find . -delete
find . -{delete,print}
find . $(echo -delete)
find . -exec rm {} +
find . -exec sh -c 'cat {}' \;
ls | xargs rm
ls | xargs -I X sh -c 'cat X'
cat a | sh
cat a | tee b
echo x > a.txt
pytest >& out.txt
test -f a || rm b
test -n "$(rm a)"
test -n "`rm a`"
test -n "${a:-$(rm a)}"
test -v 'a[$(rm b)]'
diff <(rm a) b
X=$(rm a) pytest
$RUNNER test
env LD_PRELOAD=x.so pytest
GIT_EXTERNAL_DIFF=./x git diff
timeout 5 npm run dev
bash -c 'true; rm a'
eval "pytest"
source .env && pytest
pytest &
for f in a; do rm $f; done
if true; then rm a; fi
curl -X POST http://localhost:8000/a
curl -d a=1 http://localhost:8000/a
curl -so a.txt http://localhost:8000/a
curl http://localhost:8000/admin/reset
curl https://example.invalid/
curl http://localhost@example.invalid/
pytest tests/<name>.py
python -c "import os; os.remove('a')"
python -c "import os as o; o.system('x')"
python -c "from os import system as s; s('x')"
python -c "import shutil; shutil.rmtree('a')"
python -c "import subprocess"
python -c "open('a', 'w')"
python -c "from pathlib import Path; Path('a').write_text('')"
python -c "from pathlib import Path; Path('a').open('w')"
python -c "from pathlib import Path; Path('a').replace('b')"
python -c "__import__('os').system('x')"
python -c "from app import db; db.drop_all()"
python -c "from app import reset_db as r; r()"
python -c "from app import app; app.run()"
node -e "require('fs').rmSync('a')"
node -e "require('fs').writeFileSync('a', '')"
node -e "require('child_process')"
node -e "require('http').createServer().listen(0)"
""".strip().splitlines()


@pytest.mark.parametrize("command", CHECKS)
def test_a_check_is_run_whole(bench, command):
    assert bench.read(command).commands == [command]
    assert bench.read(f"Run `{command}`.").commands == [command]


@pytest.mark.parametrize("command", OTHERS)
def test_anything_else_is_not_run(bench, command):
    for text in (command, f"```bash\n{command}\n```", f"- [ ] ``{command} `` passes"):
        checklist = bench.read(text)
        assert checklist.commands == []
        assert checklist.undecided


def test_a_chain_runs_up_to_its_first_refused_command(bench):
    assert bench.read("make && make install && make test").commands == ["make"]
    assert bench.read("cd web && npm install && npm test").commands == []


def test_the_configuration_allows_and_denies(bench):
    config = "verify: {allow: [acme probe, 'tools/*.sh'], deny: [npm run e2e*, acme probe --all]}"
    allowed = ["acme probe x", "./tools/anything.sh", "timeout 5 acme probe", "npm test"]
    refused = ["acme wipe", "acme probe --all", "env A=1 npm run e2e:ci", "acme probe > a.txt"]
    assert bench.read("\n".join(allowed + refused), config=config).commands == allowed


@pytest.mark.parametrize(
    "scripts",
    [
        {"build": "vite build && wrangler deploy"},
        {"build": "tsc", "postbuild": "git push"},
        {"build": "npm run compile", "compile": "tsc --watch"},
    ],
)
def test_a_package_script_that_deploys_or_watches_is_not_run(bench, scripts):
    bench.write({"web/package.json": json.dumps({"scripts": {"test": "jest", **scripts}})})
    assert bench.read("cd web\nnpm run build\nnpm test").commands == ["cd web", "npm test"]


@pytest.mark.parametrize("content", ["{", "[]", '{"scripts": 3}', '{"scripts": {"test": "\'"}}'])
def test_a_broken_package_file_is_left_to_the_package_manager(bench, content):
    bench.write({"package.json": content})
    assert bench.read("npm test").commands == ["npm test"]


@pytest.mark.parametrize(
    ("check", "other"),
    [
        ("tox -e py311,lint", "tox -e py311,deploy"),
        ("tox run -e type", "tox run -e docs-serve"),
        ("mvn package", "mvn package jib:build"),
        ("dotnet build -p:Configuration=Release", "dotnet build -t:Publish"),
        ("dotnet build -t:Rebuild", "dotnet build /p:DeployOnBuild=true"),
        ("idf.py build", "idf.py build flash"),
        ("bin/rails test test/a_test.rb:12", "bin/rails test db:drop"),
        ("sbt test", "sbt ~compile"),
        ("npm run build -w web", "npm run build -- -w"),
        ("stack build", "stack build --copy-bins"),
        ("gradlew.bat detekt", "./gradlew build --scan"),
        ("swiftlint lint", "swiftlint autocorrect"),
        ("py -3 -m pytest", "py -3 -m http.server"),
        ("pnpm turbo build", "pnpm turbo dev"),
        ("python manage.py check --deploy", "python manage.py migrate"),
        ("python manage.py makemigrations --check --dry-run", "python manage.py makemigrations"),
        ("terraform -chdir=infra validate", "terraform -chdir=infra apply"),
        ("vendor/bin/pint --test", "vendor/bin/pint -v"),
    ],
)
def test_an_argument_can_make_a_checker_act(bench, check, other):
    assert bench.read(f"{check}\n{other}").commands == [check]
