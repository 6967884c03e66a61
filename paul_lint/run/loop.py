"""The run loop: it does whatever the replayed state says is next, until it must end or wait."""

import contextlib
import time

from paul_lint.errors import EXIT_FAILED, EXIT_OK, EXIT_WAITING
from paul_lint.run import answers, inline, questions, revision, settling, wave
from paul_lint.run.briefing import task_at
from paul_lint.run.conclusion import Conclusion
from paul_lint.run.decision import Choice, Question
from paul_lint.run.interrupts import Interrupts
from paul_lint.run.run import Run, Stopped
from paul_lint.run.stages import INLINE, PERSON
from paul_lint.run.state import TaskState


class _Waiting(Exception):
    """A question has no answer yet."""

    def __init__(self, question: Question) -> None:
        self.question = question


class Loop:
    def __init__(self, run: Run, answer: str | None = None) -> None:
        self.run, self.state = run, run.state
        # An answer belongs to the question that was open when it was given, and to no other.
        self._open_question, self._answer = self.state.question, answer
        asked = (task.question for task in self.state.tasks.values())
        self._already_asked = [question for question in asked if question]
        self._may_be_edited = True
        self._interrupts = Interrupts(run.stop)

    def drive(self) -> int:
        """Go as far as possible, and return the exit code."""
        run = self.run
        with self._interrupts.caught():
            try:
                while not self.state.finished:
                    run.raise_if_stopped()
                    self._advance()
                code = EXIT_OK
            except _Waiting as waiting:
                self._pause("waiting", waiting.question)
                code = EXIT_WAITING
            except Stopped:
                self._set_aside_unfinished()
                self._pause("stopped")
                code = EXIT_FAILED
            except (Exception, SystemExit):
                with contextlib.suppress(OSError):
                    status = "waiting" if self.state.question else "stopped"
                    run.emit("run_paused", status=status, question=None, path=None)
                raise
        if run.error:
            raise run.error
        return code

    def _pause(self, status: str, question: Question | None = None) -> None:
        self.run.emit(
            "run_paused", status=status, question=question, path=str(self.run.job.plan.path)
        )

    def _advance(self) -> None:
        run, state = self.run, self.state
        tasks = list(state.tasks.values())
        if state.run_question and state.run_question.kind != "revision":
            self._ask(state.run_question)
        elif accepted := [t for t in tasks if t.status == "accepted" and not t.concluded]:
            self._conclude(accepted[0])
        elif unsettled := [task for task in tasks if task.status == "evaluating"]:
            settling.settle(run, unsettled)
        elif self._may_be_edited:
            self._weigh_edits()
        elif todo := [task for task in tasks if not task.finished]:
            self._go_on(todo)
        else:
            self._complete()

    def _go_on(self, todo: list[TaskState]) -> None:
        run, first = self.run, todo[0]
        mates = [first]
        if _joins_a_wave(first):
            mates = [t for t in todo if t.stop.wave == first.stop.wave and _joins_a_wave(t)]
        ready = [task for task in mates if task.status == "pending"][: run.job.options.jobs]
        task = task_at(run.job, first.stop)
        if not ready:
            assert first.question
            self._ask(first.question)
        elif task is None:
            run.emit("attempt_started", first.number, executor=first.executor)
        elif task.is_checkpoint:
            run.emit("asked", first.number, question=questions.checkpoint(task))
        elif first.executor == INLINE:
            inline.hand_to_caller(run, first)
        else:
            self._drop_answer()
            wave.start_wave(run, ready)

    def _ask(self, question: Question) -> None:
        if question.kind == "inline" and self._was_reassigned(question):
            return
        choice, text, slept = self._hear(question)
        answers.carry_out(self.run, question, choice, text, slept)
        # What `accept` brought back may be an edit to the plan.
        self._may_be_edited |= choice.action == "accept"

    def _was_reassigned(self, question: Question) -> bool:
        """Hand a waiting inline task to its new executor. What the caller did so far stays."""
        assert question.task is not None
        progress = self.state.tasks[question.task]
        if progress.executor == INLINE:
            return False
        so_far = inline.callers_work(self.run, progress)[0]
        self.run.emit("answered", progress.number, so_far, answer="", action="redo")
        return True

    def _hear(self, question: Question) -> tuple[Choice, str, bool]:
        """The choice, its text, and whether it came from sleeping until a limit reset."""
        run, was_asked = self.run, question in self._already_asked
        if was_asked:
            self._already_asked.remove(question)
        if self._answer is not None and question == self._open_question:
            text: str | None = self._answer
            self._answer = None
        elif question.unanswered and was_asked:
            return Choice("", question.unanswered, ""), "", False
        elif question.unanswered and question.until and run.job.options.wait:
            self._sleep(question)
            return Choice("", question.unanswered, ""), "", True
        else:
            text = self._ask_person(question)
        if text is None:
            raise _Waiting(question)
        choice = answers.understand(question, text)
        if choice.action == "stop":
            raise Stopped
        return choice, text, False

    def _ask_person(self, question: Question) -> str | None:
        self._drop_answer()
        text = None
        if question.unanswered is None:
            with self._interrupts.idle():
                text = self.run.job.project.hook.paul_ask(question=question)
        self._after_waiting()
        return text

    def _sleep(self, question: Question) -> None:
        assert question.until
        self.run.emit("sleeping", question.task, until=question.until)
        with self._interrupts.idle():
            # Short naps, because a long one stands still while the machine is suspended.
            while (left := question.until + 1 - time.time()) > 0 and not self.run.stop.is_set():
                time.sleep(min(left, 5))
        self._after_waiting()

    def _after_waiting(self) -> None:
        self.run.raise_if_stopped()
        self.run.forget_last_look()
        self._may_be_edited = True

    def _drop_answer(self) -> None:
        if self._answer is not None:
            self._answer = None
            self.run.notice("info", "--answer was not used: its question is not the one now open.")

    def _weigh_edits(self) -> None:
        run, self._may_be_edited = self.run, False
        edited = revision.edited_job(run)
        if edited is None:
            return
        if question := revision.confirmation(run, edited):
            run.emit("asked", question=question)
            if self._hear(question)[0].action != "accept":
                run.emit("revision_dropped", sources=revision.sources_of(edited, run.workspace))
                return
        revision.take_up(run, edited)
        run.notice("info", "The edited plan or configuration was taken up.")

    def _conclude(self, progress: TaskState) -> None:
        if progress.is_work:
            self.run.job.project.hook.paul_conclude(conclusion=Conclusion(self.run, progress))
        self.run.emit("concluded", progress.number)

    def _complete(self) -> None:
        if self.state.completing is None:
            self.run.emit("completing")
        self.run.job.project.hook.paul_conclude(conclusion=Conclusion(self.run, None))
        self.run.emit("run_ended", status="completed")

    def _set_aside_unfinished(self) -> None:
        if self.state.run_question:
            return
        settling.void_unsettled(self.run, settling.INTERRUPTED)
        for task in self.state.tasks.values():
            while task.status == "evaluating" and settling.is_spoilt(task):
                settling.settle(self.run, [task])


def _joins_a_wave(task: TaskState) -> bool:
    return task.stop.wave is not None and not task.alone and task.executor not in (INLINE, PERSON)
