"""Turns Ctrl-C and SIGTERM into a request, so that a second one cannot break the clean-up."""

import contextlib
import signal
import threading
from collections.abc import Iterator

_SIGNALS = [getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, n)]


class Interrupts:
    def __init__(self, stop: threading.Event) -> None:
        self._stop = stop
        self._seen = False
        self._idle = False

    @contextlib.contextmanager
    def caught(self) -> Iterator[None]:
        previous = {}
        if threading.current_thread() is threading.main_thread():
            # nohup ignores SIGHUP on purpose.
            wanted = (
                s for s in _SIGNALS if s.name != "SIGHUP" or signal.getsignal(s) != signal.SIG_IGN
            )
            previous = {number: signal.signal(number, self._handle) for number in wanted}
        try:
            yield
        finally:
            for number, handler in previous.items():
                signal.signal(number, handler)

    @contextlib.contextmanager
    def idle(self) -> Iterator[None]:
        """A wait that holds nothing half done, and that a signal ends at once."""
        try:
            self._idle = True
            yield
        except KeyboardInterrupt:
            self._stop.set()
        finally:
            self._idle = False

    def _handle(self, _number: int, _frame: object) -> None:
        if self._seen:
            return
        self._seen = True
        self._stop.set()
        if self._idle:
            raise KeyboardInterrupt
