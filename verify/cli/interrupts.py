"""Make Ctrl-C, SIGTERM and SIGHUP unwind the stack, so that every clean-up runs."""

import signal
import sys

_SIGNALS = [getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, n)]


class Watch:
    """Remembers an interrupt, because libraries may turn KeyboardInterrupt into other errors."""

    interrupted = False

    def __enter__(self) -> None:
        # A signal that is ignored, as under nohup, stays ignored.
        heeded = [number for number in _SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
        self._handlers = {number: signal.signal(number, self._interrupt) for number in heeded}
        self._hook, sys.unraisablehook = sys.unraisablehook, self._raise_again

    def __exit__(self, *_: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)
        if not self.interrupted:
            sys.unraisablehook = self._hook

    def _interrupt(self, *_: object) -> None:
        self.interrupted = True
        raise KeyboardInterrupt

    def _raise_again(self, lost: "sys.UnraisableHookArgs") -> None:
        """An interrupt that lands in a destructor, and Z3 has many, is printed and then dropped."""
        if not self.interrupted:
            self._hook(lost)
        elif lost.exc_type is KeyboardInterrupt or "KeyboardInterrupt" in str(lost.exc_value):
            import _thread
            import threading

            threading.Timer(0.01, _thread.interrupt_main).start()
