# When an executor fails.

shared:
  - &one {tasks: [{files: a.txt}]}
  - &for-codex {tasks: [{files: a.txt}], delegation: codex}
  - &write-a {writes: {a.txt: "a\n"}}
  - &quota {fails: quota, resets-in: 3600}

later_tasks_and_judges_skip_an_exhausted_executor:
  plan:
    tasks:
      - files: a.txt
      - {type: "checkpoint:human-verify", what-built: The page, how-to-verify: Look.}
      - files: b.txt
  agent:
    1: [*quota, *write-a]
    3: {writes: {b.txt: b}}
  options: [--judge, claude]
  answers: [approved]
  expect:
    output: {has: "Tasks via Codex (fallback): 2"}
    executors: {1: [claude, codex], 3: [codex]}
    judges: {1: [codex], 3: [codex]}

the_judge_falls_back_without_redoing_the_work:
  plan: *one
  agent: {1: *write-a}
  judge: {1: [*quota, {verdict: pass}]}
  expect:
    output: {has: "Tasks via Claude: 1"}
    executors: {1: [claude]}
    judges: {1: [claude, codex]}

with_no_judge_left_the_run_waits_and_keeps_the_work:
  plan: *one
  agent: {1: *write-a}
  judge: {1: [*quota, *quota, {verdict: pass}]}
  expect: {exit-code: 3, tree: {a.txt: "a\n"}}
  then:
    - answer: retry
      expect: {exit-code: 0, executors: {1: [claude]}}

with_no_executor_left_the_run_waits:
  plan: *one
  agent: {1: [*quota, *quota, *write-a]}
  expect: {exit-code: 3, output: {has: --wait}}
  then:
    - expect: {exit-code: 3, executors: {1: [claude, codex]}}
    - answer: retry
      expect: {output: {has: "Tasks via Claude: 1"}}

codex_that_runs_out_of_time_has_failed_and_claude_is_offered:
  plan: *for-codex
  agent: {1: [{fails: timeout}, *write-a]}
  expect: {exit-code: 3, output: {has: --answer claude}}
  then:
    - answer: claude
      expect: {executors: {1: [codex, claude]}}

a_plan_for_codex_alone_never_spends_claude_unasked:
  plan: *for-codex
  agent: {1: *quota}
  expect: {exit-code: 3, executors: {1: [codex]}}

a_failed_login_escalates_at_once:
  plan: *one
  agent: {1: {fails: auth}}
  expect: {exit-code: 3, executors: {1: [claude]}}

a_program_that_cannot_start_escalates_at_once:
  plan: *one
  agent: {1: {fails: missing}}
  expect: {exit-code: 3, executors: {1: [claude]}}

an_unknown_failure_escalates_after_three_redos:
  plan: *one
  agent: {1: {fails: unknown}}
  expect: {exit-code: 3, executors: {1: [claude, claude, claude, claude]}}
