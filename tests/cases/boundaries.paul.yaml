# What is put back, and what is left alone.

shared:
  - &database
    plan: {tasks: [{files: a.txt}], protect: [db/]}
    files: {db/schema.sql: "old\n", db/seed.sql: "seed\n", .paul/STATE.md: "state\n"}
  - &trespass {writes: {a.txt: a, db/schema.sql: "new\n"}}

a_declared_folder_does_not_free_a_protected_file_in_it:
  <<: *database
  plan: {tasks: [{files: db/, verify: test -d db}], protect: [db/schema.sql]}
  agent:
    1: [{writes: {db/schema.sql: "new\n", db/seed.sql: "new\n"}}, {}]
  expect:
    tree: {db/schema.sql: "old\n", db/seed.sql: "new\n"}

caches_in_a_protected_folder_raise_no_alarm:
  <<: *database
  agent:
    1: {writes: {a.txt: a, db/__pycache__/x.pyc: "\0"}}
  expect: {output: {has: "Accepted on first try: 1"}}

the_same_file_put_back_twice_escalates_and_accept_brings_it_back:
  <<: *database
  agent: {1: *trespass}
  expect:
    exit-code: 3
    decisions: {1: [retry, escalate]}
    executors: {1: [claude, claude]}
    judges: {1: []}
    tree: {db/schema.sql: "old\n"}
  then:
    - answer: accept
      expect: {tree: {db/schema.sql: "new\n"}}

a_boundary_with_an_exception_escalates_at_once:
  <<: *database
  plan: {tasks: [{files: a.txt}], protect: [db/schema.sql (unless a column is needed)]}
  agent: {1: *trespass}
  expect:
    exit-code: 3
    executors: {1: [claude]}
    judges: {1: []}
    tree: {db/schema.sql: "old\n"}

edits_during_a_wait_are_the_persons:
  <<: *database
  agent:
    1: [{says: "Status: BLOCKED"}, {writes: {a.txt: "a\n"}}]
  then:
    - writes: {db/schema.sql: "mine\n"}
      answer: retry
      expect: {tree: {db/schema.sql: "mine\n"}}

uncommitted_work_that_an_agent_deletes_comes_back_and_survives_undo:
  <<: *database
  uncommitted: {notes.txt: "mine\n"}
  agent:
    1: [{deletes: [notes.txt]}, {writes: {a.txt: "a\n"}}]
  expect: {changed: [a.txt], decisions: {1: [retry, accept]}}
  then:
    - command: undo
      expect: {changed: [], tree: {notes.txt: "mine\n"}}
