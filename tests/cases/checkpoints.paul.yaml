# Checkpoints, fix tasks and the final verification.

shared:
  - &look
    type: checkpoint:human-verify
    what-built: The page
    how-to-verify: Open it and look.
    resume-signal: Type "approved"
  - &write-a {writes: {a.txt: "a\n"}}
  - &waiting
    plan: {tasks: [{files: a.txt}, *look]}
    agent:
      1: *write-a
      3: {writes: {a.txt: "mended\n"}}
    expect:
      exit-code: 3
      output:
        has:
          - paul-lint apply .paul/phases/01-example/01-01-PLAN.md --answer approved
          - Open it and look.

any_other_text_is_a_fix_task_and_the_checkpoint_is_asked_again:
  <<: *waiting
  then:
    - answer: The title is crooked
      expect:
        exit-code: 3
        prompts: {3: [{has: The title is crooked}]}
        reviews: {3: [{has: +mended}]}
    - {answer: approved, expect: {exit-code: 0}}

an_empty_answer_is_wrong_usage:
  <<: *waiting
  then:
    - {answer: " ", expect: {exit-code: 2}}

nothing_is_answered_before_it_is_asked:
  plan: {tasks: [*look, *look]}
  options: [--answer, approved]
  expect: {exit-code: 2}
  then:
    - {expect: {exit-code: 3}}
    - {answer: approved, expect: {exit-code: 3}}
    - {answer: approved, expect: {exit-code: 0}}

a_decision_takes_an_id_and_reaches_later_prompts:
  plan:
    tasks:
      - type: checkpoint:decision
        decision: Where notes are kept
        context: Both would do.
        options: |
          <option id="files"><name>Plain files</name><pros>Simple</pros><cons>Slow</cons></option>
          <option id="sqlite"><name>SQLite</name><pros>Fast</pros><cons>Opaque</cons></option>
        resume-signal: "Select: files or sqlite"
      - files: a.txt
  agent: {2: *write-a}
  expect: {exit-code: 3, output: {has: "sqlite: SQLite"}}
  then:
    - answer: sqlight
      expect: {exit-code: 2, errors: {has: "Did you mean 'sqlite'?"}}
    - answer: SQLite
      expect: {prompts: {2: [{has: Where notes are kept → sqlite (SQLite)}]}}

a_human_action_is_followed_by_its_verification:
  plan:
    tasks:
      - type: checkpoint:human-action
        action: Fetch the licence
        instructions: Save it as licence.txt.
        verification: test -f licence.txt
        resume-signal: Type "done"
  expect: {exit-code: 3}
  then:
    - {answer: done, expect: {exit-code: 3}}
    - writes: {licence.txt: ""}
      answer: done
      expect:
        output: {lacks: unverified}
        prompts: {0: [], 1: []}
        reviews: {0: [], 1: []}

the_final_verification_comes_before_a_closing_checkpoint_and_offers_a_fix:
  plan: {tasks: [{files: a.txt}, *look], verification: ["`test -f b.txt`"]}
  agent:
    1: *write-a
    3: {writes: {b.txt: "b\n"}}
  expect:
    exit-code: 3
    output: {has: "fix: add a fix task", lacks: human-verify}
  then:
    - answer: fix
      expect:
        exit-code: 3
        output: {has: human-verify}
        prompts: {3: [{has: test -f b.txt}]}
    - answer: approved
      expect: {judges: {0: [claude]}}

the_final_verification_has_the_last_tasks_judge:
  plan: {tasks: [{files: a.txt}], verification: [It reads well], delegation: codex}
  agent: {1: *write-a}
  judge: {0: {verdict: gap, reason: it reads badly}}
  expect:
    exit-code: 3
    output: {has: it reads badly}
    judges: {0: [codex]}
  then:
    - answer: accept
      expect: {output: {has: Verification unverified}}

a_skipped_final_verification_is_listed_as_unverified:
  plan: {tasks: [{files: a.txt}], verification: ["`test -f b.txt`"]}
  agent: {1: *write-a}
  answers: [skip]
  expect:
    output: {has: "Verification unverified: `test -f b.txt` exited with 1", lacks: "Skipped:"}

accept_says_what_it_could_not_bring_back:
  plan: {tasks: [{files: a.txt}], protect: [db.sql]}
  files: {db.sql: old}
  agent: {1: {writes: {a.txt: a, db.sql: new}}}
  expect: {exit-code: 3}
  then:
    - writes: {db.sql: mine}
      answer: accept
      expect: {tree: {db.sql: mine}, output: {has: db.sql stays aside}}
