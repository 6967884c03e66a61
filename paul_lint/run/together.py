"""Runs agents at the same time, and waits until all are quiet."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait

from paul_lint.run.run import Run, Stopped


def together(run: Run, jobs: Sequence[Callable[[], None]]) -> None:
    """An error in one job stops the others, and the run raises it once it has tidied up."""

    def guarded(job: Callable[[], None]) -> None:
        try:
            job()
        except Stopped:
            pass
        except Exception as error:
            run.fail(error)

    with ThreadPoolExecutor(max(len(jobs), 1)) as pool:
        futures = [pool.submit(guarded, job) for job in jobs]
        # Without a timeout, Windows would not deliver Ctrl-C during the wait.
        while wait(futures, 0.2).not_done:
            pass
    for future in futures:
        future.result()
