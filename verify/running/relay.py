"""Carry a dialogue between a solution and its interactor. This runs in the solution's worker.

The interactor runs in another process, so its time and memory are never the solution's. It has a
third pipe, for beats: bytes that say what it is doing, and at last whether it accepts the dialogue.

All data passes through the relay. So the relay can record the dialogue, neither side ever gets
SIGPIPE, and the relay decides when a side sees the end of its input. If the solution fails, that
end is held back until the interactor waits for more. An interactor that rejects the dialogue
before then has failed the solution first, and no race between the two processes can change that.
"""

import os
import select
import signal
from collections.abc import Callable, Sequence
from contextlib import suppress

READING, SLEEPING, WORKING, ACCEPTS, REJECTS = b"r", b"s", b"w", b"+", b"-"
BEAT_SECONDS = 0.01
# The marks at the start of a transcript's lines, as in an ICPC package's `.interaction` files.
INTERACTOR, SOLUTION, GAP = b"<", b">", b"."
_PIECE = 2**16
_MAX_PENDING = 2**20  # Beyond this many undelivered bytes, the sender has to wait.
_MAX_OUTPUT = 2**26
# The bytes that a solution may still print after the interactor has accepted, or has rejected.
_AFTER_ACCEPTING, _AFTER_REJECTING = 2**20, 2**12
_KEPT = 2**15  # A long transcript keeps about this many bytes at each end.
# A dialogue is stuck once both sides have been seen reading this often, with no data on the way.
_STUCK_BEATS = 10
# The end of the input is held back for this many beats of reading, or of any other sleep.
_READING_BEATS, _SLEEPING_BEATS = 2, 100


def beat(pipe: int, state: bytes) -> None:
    with suppress(BrokenPipeError):
        os.write(pipe, state)


def read_with_beats(source: int, beats: int, on_beat: Callable[[], None]) -> bytes:
    """Read from the solution on behalf of an interactor, and tell the relay while it waits."""
    has_waited = False
    while not select.select([source], [], [], BEAT_SECONDS)[0]:
        has_waited = True
        beat(beats, READING)
        on_beat()
    if has_waited:
        beat(beats, WORKING)
    return os.read(source, _PIECE)


class _Stream:
    """One direction of the dialogue. A descriptor is -1 once it has been closed."""

    def __init__(self, source: int, sink: int, mark: bytes) -> None:
        self.source, self.sink, self.mark = source, sink, mark
        self.pending, self.total = bytearray(), 0
        os.set_blocking(sink, False)

    def read(self) -> bytes:
        if not (data := os.read(self.source, _PIECE)):
            os.close(self.source)
            self.source = -1
        self.total += len(data)
        self.pending += data if self.sink >= 0 else b""
        return data

    def write(self) -> bool:
        """Deliver as much as the receiver takes, and return whether it has taken any."""
        try:
            del self.pending[: os.write(self.sink, self.pending)]
        except BlockingIOError:
            return False
        except BrokenPipeError:
            self.pending.clear()
        return True

    def close_sink(self) -> None:
        if self.sink >= 0:
            os.close(self.sink)
        self.sink = -1
        self.pending.clear()

    @property
    def is_drained(self) -> bool:
        return self.source < 0 and not self.pending


class _Transcript:
    def __init__(self) -> None:
        self._text, self._mark, self._gap_at, self._lines_left_out = bytearray(), b"", 0, 0
        self._is_cut = False

    def add(self, mark: bytes, data: bytes) -> None:
        text = self._text
        if mark != self._mark or text.endswith(b"\n"):
            text += mark if not text or text.endswith(b"\n") else b"\n" + mark
        text += data[:-1].replace(b"\n", b"\n" + mark) + data[-1:]
        self._mark = mark
        if len(text) > 4 * _KEPT:
            self._shorten()

    def _shorten(self) -> None:
        text = self._text
        if not self._is_cut:
            self._gap_at = text.rfind(b"\n", 0, _KEPT) + 1
        # The line in which the cut ends keeps its mark.
        line = max(self._gap_at, text.rfind(b"\n", 0, -_KEPT) + 1)
        self._lines_left_out += text.count(b"\n", self._gap_at, line)
        text[self._gap_at : max(line + 1, len(text) - _KEPT)] = text[line : line + 1]
        self._is_cut = True

    def finished(self) -> bytes:
        gap = GAP + b"%d\n" % self._lines_left_out if self._is_cut else b""
        return bytes(self._text[: self._gap_at] + gap + self._text[self._gap_at :])


class Relay:
    def __init__(self, pipes: Sequence[int], ends_at_rejection: bool) -> None:
        """Take over `pipes`: to the interactor's input, and from its output and its beats."""
        to_interactor, from_interactor, self._beats = pipes
        (stdin, to_solution), (from_solution, stdout) = os.pipe(), os.pipe()
        self.solutions_pipes = [stdin, stdout]
        self._queries = _Stream(from_solution, to_interactor, SOLUTION)
        self._replies = _Stream(from_interactor, to_solution, INTERACTOR)
        self._ends_at_rejection, self._transcript = ends_at_rejection, _Transcript()
        # These count beats, and checks that found the solution reading, since data last moved.
        self._reading_beats = self._sleeping_beats = self._solution_reading = 0
        self._allowed_output = _MAX_OUTPUT
        self._has_ended = self._ended_first = self._is_flooded = False
        self.is_stuck = False

    def is_solutions_turn(self, is_reading: bool) -> bool:
        """Note that the solution is asleep, and return whether the interactor is waiting for it."""
        self._solution_reading += is_reading
        self.is_stuck |= min(self._solution_reading, self._reading_beats) >= _STUCK_BEATS
        return bool(self._has_ended or self._reading_beats or self._replies.pending)

    def carry(self, reap: Callable[[], bool | None], kill: Callable[[], None]) -> None:
        """Carry data until both sides have ended, or until the worker's run is cancelled.

        `reap` returns None while the solution is running, and then whether it has failed.
        """
        wake, waker = os.pipe()
        os.set_blocking(waker, False)
        signal.set_wakeup_fd(waker, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        try:
            self._carry(wake, reap, kill)
        finally:
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            signal.set_wakeup_fd(-1)
            os.close(wake)
            os.close(waker)

    def _carry(self, wake: int, reap: Callable[[], bool | None], kill: Callable[[], None]) -> None:
        streams, has_failed = (self._replies, self._queries), reap()
        while has_failed is None or not self._has_ended:
            readers = [0, wake] if self._has_ended else [0, wake, self._beats]
            readers += [
                s.source for s in streams if s.source >= 0 and len(s.pending) < _MAX_PENDING
            ]
            ready, _, _ = select.select(readers, [s.sink for s in streams if s.pending], [])
            if 0 in ready:
                return
            if self._beats in ready and self._hear_beats() and self._ends_at_rejection:
                kill()
            for stream in streams:
                self._move(stream, stream.source in ready)
            if self._queries.total > self._allowed_output and not self._is_flooded:
                self._is_flooded = True
                kill()
            if wake in ready:
                os.read(wake, _PIECE)
                has_failed = reap() if has_failed is None else has_failed
            self._pass_ends_on(has_failed)

    def _move(self, stream: _Stream, can_read: bool) -> None:
        data = stream.read() if can_read else b""
        # What follows a deadlock, or the interactor's end, played no part in the verdict.
        if data and not self.is_stuck and (stream.mark == INTERACTOR or not self._has_ended):
            self._transcript.add(stream.mark, data)
        if (stream.pending and stream.write()) or data:
            self._reading_beats = self._sleeping_beats = self._solution_reading = 0

    def _hear_beats(self) -> bool:
        """Take in the interactor's beats. Return whether it has just ended without accepting."""
        beats = os.read(self._beats, _PIECE)
        _, has_worked, reading = beats.replace(SLEEPING, WORKING).rpartition(WORKING)
        self._reading_beats = len(reading) + (0 if has_worked else self._reading_beats)
        self._sleeping_beats += beats.count(SLEEPING)
        if beats and not beats.endswith((ACCEPTS, REJECTS)):
            return False
        accepts, queries = beats.endswith(ACCEPTS), self._queries
        self._has_ended, self._ended_first, self._reading_beats = True, queries.sink >= 0, 0
        self._allowed_output = queries.total + (_AFTER_ACCEPTING if accepts else _AFTER_REJECTING)
        queries.close_sink()
        return not accepts

    def _pass_ends_on(self, has_failed: bool | None) -> None:
        is_waiting = (
            self._reading_beats >= _READING_BEATS or self._sleeping_beats >= _SLEEPING_BEATS
        )
        # An interactor that has closed its output and still waits is not just about to exit.
        if self._replies.is_drained and (self._has_ended or is_waiting):
            self._replies.close_sink()
        if has_failed is not None and self._queries.is_drained and (is_waiting or not has_failed):
            self._queries.close_sink()

    def close(self) -> tuple[bytes, bool, bool, bool]:
        """Close the pipes, and return the first fields of a `Dialogue`."""
        for stream in self._queries, self._replies:
            stream.close_sink()
        for pipe in {self._beats, self._queries.source, self._replies.source} - {-1}:
            os.close(pipe)
        return self._transcript.finished(), self._ended_first, self.is_stuck, self._is_flooded
