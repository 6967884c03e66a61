"""What is known about programs. `git:log,show` stands for `git log` and `git show`."""

from __future__ import annotations

from paul_lint_verify.effects import Effect, by_phrase, words

SEARCHERS = words("grep egrep fgrep rg")

EFFECTS = by_phrase(
    {
        Effect.CHECKS: """
            pytest py.test unittest doctest py_compile compileall nose2 behave robot tox mypy
            pyright basedpyright pylint flake8 pycodestyle pyflakes pydocstyle bandit vulture
            lint-imports ruff:check,format ty:check pyrefly:check black isort pip:check
            poetry:check,build uv:build sphinx-build mkdocs:build manage.py:test,check
            django-admin:test,check alembic:check
            tsc tsgo vue-tsc svelte-check eslint oxlint stylelint markdownlint markdownlint-cli2
            prettier jest vitest mocha ava tap jasmine knip biome:check,lint,ci
            playwright:test cypress:run next:build,lint nuxt:build,typecheck nuxi:build,typecheck
            vite:build astro:build,check webpack rollup tsup ng:build,test,lint
            deno:test,check,lint,fmt prisma:validate npm:audit,pack pnpm:audit yarn:audit
            cargo:test,t,build,b,check,c,clippy,fmt,doc,audit cargo:nextest:run cargo:deny:check
            rustfmt go:test,build,vet go:mod:verify golangci-lint:run staticcheck
            dotnet:build,test,format swift:build,test swiftlint dart:test,analyze,format
            xcodebuild:test,build flutter:test,analyze,build zig:test
            mix:test,compile,credo,dialyzer,format
            rspec rubocop rails:test phpunit pest phpstan psalm phpcs artisan:test
            composer:validate cabal:test,build stack:test,build bazel:test,build
            ctest meson:test,compile clang-format clang-tidy cppcheck pluginval
            gcc g++ clang clang++ shellcheck bats actionlint yamllint hadolint codespell typos
            hatch:test nx:test,lint,build hardhat:test,compile forge:test,build pint ansible-lint
            zig:build:test manage.py:makemigrations sail:test
            terraform:validate,fmt tofu:validate,fmt tflint helm:lint buf:lint docker:build
            docker:compose:build,config docker-compose:build,config paul-lint:check""",
        Effect.ASSERTS: """test [ [[ true false diff cmp ls stat which type xmllint json.tool
            git:check-ignore,merge-base,cat-file,rev-parse,show-ref""",
        Effect.SEARCHES: "grep egrep fgrep rg git:grep",
        Effect.SHOWS: """cat head tail wc sort uniq cut tr nl comm paste tac od hexdump strings
            file du tree pwd basename dirname realpath readlink nproc seq uname expr jq yq
            md5sum sha1sum sha256sum shasum cksum gofmt unzip nm xcpretty xcbeautify
            git:diff,status,log,show,ls-files,ls-tree,blame,describe,rev-list,shortlog
            npm:ls,list pnpm:ls,list pip:show,list,freeze cargo:tree,metadata go:list,version
            docker:ps,images docker:compose:ps""",
        Effect.ECHOES: "echo printf",
        Effect.PREPARES: "cd pushd popd sleep exit break continue read",
        Effect.SERVES: """uvicorn gunicorn hypercorn daphne http.server http-server live-server
            nodemon watch vite vite:dev,preview,serve next:dev,start nuxt:dev,preview
            nuxi:dev,preview astro:dev,preview ng:serve webpack:serve,watch wrangler:dev,tail
            flask:run fastapi:dev,run streamlit:run manage.py:runserver rails:server,s
            artisan:serve mkdocs:serve hugo:server jekyll:serve expo:start cypress:open
            vitest:watch,dev cargo:watch dotnet:watch docker:compose:up docker-compose:up
            supabase:functions:serve""",
        Effect.DESTROYS: """rm rmdir unlink shred truncate dd kill pkill killall dropdb
            git:reset,clean,restore,rm supabase:db:reset prisma:migrate:reset manage.py:flush
            docker:rm,rmi docker:system:prune docker:volume:rm,prune docker:compose:down
            docker-compose:down terraform:destroy kubectl:delete alembic:downgrade cargo:clean""",
        Effect.PUBLISHES: """git:push npm:publish pnpm:publish yarn:publish cargo:publish
            uv:publish poetry:publish twine:upload docker:push wrangler:deploy,publish
            wrangler:pages:deploy vercel:deploy netlify:deploy fly:deploy flyctl:deploy
            firebase:deploy supabase:db:push supabase:functions:deploy prisma:db:push
            terraform:apply kubectl:apply helm:install,upgrade gh:release:create gh:pr:merge""",
        Effect.INSTALLS: """npm:install,i,ci,add,update pnpm:install,i,add,update,dlx
            yarn:install,add,dlx bun:install,add,x pip:install uv:sync,add,pip poetry:install,add
            uvx pipx bunx cargo:install,add go:install,get bundle:install composer:install
            playwright:install apt apt-get brew gem""",
        Effect.WRITES: """mv cp touch mkdir tee chmod chown ln patch npm:audit:fix
            git:add,commit,checkout,switch,stash,merge,rebase,pull manage.py:migrate
            alembic:upgrade swiftlint:autocorrect""",
        Effect.REMOTE: "ssh scp rsync wget gh aws gcloud az",
        Effect.UNKNOWN: """sudo eval exec nohup psql mysql sqlite3 redis-cli mongosh vercel tar
            pre-commit vitest:init,bench webpack:init tox:devenv,exec,e,d""",
    }
)

# A formatter, or a compiler that would overwrite its output, checks only with one of these.
NEEDS_ONE_OF = {
    phrase.replace(":", " "): words(flags)
    for phrases, flags in {
        "black isort ruff:format": "--check --check-only --diff",
        "prettier": "--check -c --list-different -l",
        "cargo:fmt rustfmt deno:fmt": "--check",
        "terraform:fmt tofu:fmt": "-check",
        "clang-format": "--dry-run -n",
        "dotnet:format": "--verify-no-changes",
        "dart:format": "--output=none",
        "mix:format": "--check-formatted",
        "npm:pack": "--dry-run",
        "pint": "--test",
        "manage.py:makemigrations": "--dry-run",
        "unzip": "-l -t",
        "gcc g++ clang clang++": "-fsyntax-only",
    }.items()
    for phrase in phrases.split()
}

# With one of these, a program that prints also gives a verdict.
ASSERTING_FLAGS = {
    "git": words("--exit-code --quiet --check --error-unmatch"),
    "jq": words("-e --exit-status empty"),
    "yq": words("-e --exit-status"),
    **dict.fromkeys(("md5sum", "sha1sum", "sha256sum", "shasum", "sort"), words("-c --check")),
}

# Flags that turn a check into something else; the first table holds for every checker.
HARMFUL_FLAGS = by_phrase(
    {
        Effect.SERVES: """--watch --watchAll --watch-all --file-watch --ui --open --serve
            --looponfail""",
        Effect.DESTROYS: "--clean --delete --basetemp --recreate",
        Effect.PUBLISHES: "--push --deploy --publish",
        Effect.INSTALLS: "--install --install-types --copy-bins",
        Effect.WRITES: """--fix -fix --fix-only --fix-errors --unsafe-fixes --add-noqa --write
            --write-changes --apply --apply-unsafe --in-place --inplace --update -update --init
            --updateSnapshot --update-snapshots --update-snapshot --snapshot-update --bless
            --update-goldens --test-update-snapshots --autocorrect --autocorrect-all
            --auto-correct""",
        Effect.UNKNOWN: "-exec --exec -toolexec -vettool",
    }
)
HARMFUL_FLAGS_OF = by_phrase(
    {
        Effect.SERVES: """tsc:-w vue-tsc:-w vitest:-w mocha:-w ava:-w webpack:-w rollup:-w vite:-w
            pytest:-f tail:-f,-F,--follow playwright:--debug""",
        Effect.WRITES: """jest:-u vitest:-u ava:-u playwright:-u bun:-u npm:-u pnpm:-u yarn:-u
            prettier:-w gofmt:-w codespell:-w typos:-w clang-format:-i rubocop:-a,-A,-x
            yq:-i,--inplace,-s,--split-exp sort:-o,--output tree:-o git:--output file:-C
            xmllint:-o,--output docker:-o,--output docker-compose:-o,--output printf:-v""",
        Effect.UNKNOWN: """rg:--pre,--hostname-bin git:-O,--open-files-in-pager
            sort:--compress-program xmllint:--shell
            ctest:-S,--script,-D,--dashboard,--test-command""",
    }
)

# Where a checker's arguments can name further jobs, such as `tox -e deploy`.
JOBS = {
    "tox": r"(?:^| )-e ?(\S+)",
    "dotnet": r"(?i)[-/]t(?:arget)?:(\S+)|(deploy)onbuild",
    "rails": r"(?:^| )([a-z]+:[a-z:_]+)",
}

# Flags whose value is the next word, where that word could be taken for a subcommand or target.
VALUE_FLAGS = {
    program: words(flags)
    for programs, flags in {
        "git": "-C",
        "npm": "--prefix -w --workspace -C",
        "pnpm": "--filter -F -C --dir",
        "yarn bun": "--cwd --filter",
        "npx": "--prefix -w --workspace",
        "uv": "--project --directory --package --group --extra -p --python --env-file",
        "poetry": "-C --directory -P --project",
        "conda mamba micromamba": "-n --name -p --prefix",
        "cargo": "--manifest-path",
        "go idf.py": "-C",
        "terraform tofu": "-chdir",
        "docker docker-compose": """-f --file -p --project-name --env-file --profile -e --env -u
            --user -w --workdir""",
        "make gmake ninja": "-C --directory -f --file",
        "mvn mvnw": "-f -pl -P -s -T",
        "gradle gradlew": "-p -x --tests",
        "turbo": "--filter -F",
        "timeout": "-s --signal -k --kill-after",
        "nice": "-n",
        "env": "-u",
        "xargs": "-n -I -P -L -d",
        "xvfb-run": "-s -n",
        "coverage": "--source --include --omit",
        "python": "-W -X",
    }.items()
    for program in programs.split()
}

# Flags that may stand before a subcommand or a wrapped command, and take no value.
SWITCHES = words(
    """-q --quiet -s --silent -r --recursive --no-pager --no-optional-locks --offline --locked
    --frozen --no-sync --no-install --no --workspaces -ws --if-present --all-extras --dev -T -t
    -it -i -a --auto-servernum -0 --null --no-run-if-empty --foreground --preserve-status -p
    --no-capture-output --live-stream --branch -w --"""
)

# Words that run the rest of the line as a command, and how many operands come between.
WRAPPERS = {
    **dict.fromkeys(words("env time nice command xargs xvfb-run npx cross-env c8 nyc"), 0),
    **{f"{p} run": 0 for p in words("uv poetry pipenv pdm hatch conda mamba micromamba")},
    **{f"{program} exec": 0 for program in words("npm pnpm yarn bundle")},
    **dict.fromkeys(("timeout", "docker exec", "docker compose exec", "docker-compose exec"), 1),
}
