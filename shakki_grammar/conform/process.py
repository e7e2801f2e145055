"""A child process that can be waited for with a time limit, and killed with its descendants."""

import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from subprocess import PIPE
from typing import TypeAlias

Checkpoint: TypeAlias = Callable[[], None]
"""A function that is called frequently during every wait. It cancels the run by raising."""

_SECONDS_BETWEEN_CHECKPOINTS = 0.05
# A process that has left its group may hold the pipes open forever.
_SECONDS_TO_DRAIN = 0.25
_MAX_OUTPUT = 1_000_000


class Child:
    """A child process. Threads read its output, so that waiting for it can have a time limit.

    With `by_lines`, the output is received one line at a time. Otherwise it is received as a whole.
    """

    def __init__(
        self,
        command: list[str] | str,
        checkpoint: Checkpoint,
        folder: str | None = None,
        *,
        by_lines: bool = False,
    ) -> None:
        self._checkpoint = checkpoint
        self._process, self._kill_group = _start_group(command, folder)
        self._output: queue.Queue[bytes] = queue.Queue()
        self.last_stderr_line = ""
        self._threads = [
            threading.Thread(target=self._read_stdout, args=[by_lines], daemon=True),
            threading.Thread(target=self._read_stderr, daemon=True),
        ]
        for thread in self._threads:
            thread.start()

    def _read_stdout(self, by_lines: bool) -> None:
        assert self._process.stdout
        with self._process.stdout as stream:
            read = stream.readline if by_lines else stream.read
            while part := read(_MAX_OUTPUT):
                # If the process writes faster than we receive, we drop the excess to limit memory
                # use.
                if self._output.empty():
                    self._output.put(part)
        self._output.put(b"")

    def _read_stderr(self) -> None:
        assert self._process.stderr
        with self._process.stderr as stream:
            while line := stream.readline(1000):
                if line.strip():
                    self.last_stderr_line = line.strip().decode(errors="replace")

    def send(self, data: bytes) -> None:
        """Write to the standard input of the process."""
        assert self._process.stdin
        # The process may have ended without reading.
        with suppress(OSError):
            self._process.stdin.write(data)
            self._process.stdin.flush()

    def close_input(self) -> None:
        """Tell the process that no more input will come."""
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()

    def receive(self, seconds: float) -> bytes | None:
        """Return the next part of the output. It is empty at the end, and `None` on a timeout."""
        for _ in self._poll(seconds):
            with suppress(queue.Empty):
                return self._output.get(timeout=_SECONDS_BETWEEN_CHECKPOINTS)
        return None

    def wait(self, seconds: float) -> int | None:
        """Return the exit status of the process, or `None` if it does not end in time."""
        for _ in self._poll(seconds):
            with suppress(subprocess.TimeoutExpired):
                return self._process.wait(_SECONDS_BETWEEN_CHECKPOINTS)
        return None

    def _poll(self, seconds: float) -> Iterator[None]:
        """Yield at least once, and until the time is up. Call the checkpoint before each yield."""
        end = time.monotonic() + seconds
        while True:
            self._checkpoint()
            yield
            if time.monotonic() >= end:
                return

    def stop(self) -> int:
        """Kill the process and its descendants, and return its status. Call this only once."""
        self._kill_group()
        self._process.kill()
        self.close_input()
        for thread in self._threads:
            thread.join(_SECONDS_TO_DRAIN)
        return self._process.wait()


# A process with three pipes, and the function that kills it and its descendants.
_Group: TypeAlias = tuple[subprocess.Popen[bytes], Callable[[], object]]

if sys.platform != "win32":

    def _start_group(command: list[str] | str, folder: str | None) -> _Group:
        """Start a process in a session of its own, which its descendants inherit."""
        process = subprocess.Popen(
            command, stdin=PIPE, stdout=PIPE, stderr=PIPE, cwd=folder, start_new_session=True
        )

        def kill() -> None:
            # All processes of the group may have ended already.
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)

        return process, kill

else:
    import ctypes
    from ctypes import wintypes

    # The standard library does not support Windows job objects, so we call the Windows API
    # directly. These names and numbers come from that API.
    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateJobObjectW.restype = wintypes.HANDLE
    _kernel.OpenProcess.restype = wintypes.HANDLE
    _resume = ctypes.WinDLL("ntdll").NtResumeProcess
    _CREATE_SUSPENDED = 0x4
    _PROCESS_ALL_ACCESS = 0x1FFFFF
    _EXTENDED_LIMIT_INFORMATION = 9
    _KILL_ON_JOB_CLOSE = 0x2000

    class _Limits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION. We set only its flags."""

        _fields_ = (
            ("times", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("working_set", ctypes.c_size_t * 2),
            ("processes", wintypes.DWORD),
            ("affinity", ctypes.c_size_t),
            ("classes", wintypes.DWORD * 2),
            ("input_and_output", ctypes.c_uint64 * 6),
            ("memory", ctypes.c_size_t * 4),
        )

    def _start_group(command: list[str] | str, folder: str | None) -> _Group:
        """Start a process in a job object. Its descendants inherit the job, which ends with us."""
        # The process starts suspended, so that it cannot create children before it is in the job.
        # It gets its own process group so that it does not receive Ctrl-C, which would look like a
        # crash of the reader.
        flags = _CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
        process = subprocess.Popen(
            command, stdin=PIPE, stdout=PIPE, stderr=PIPE, cwd=folder, creationflags=flags
        )
        try:
            job = _resume_in_a_job(process.pid)
        except OSError:
            process.kill()
            raise
        return process, lambda: _kernel.CloseHandle(job)

    def _resume_in_a_job(pid: int) -> wintypes.HANDLE:
        job = wintypes.HANDLE(_check_result(_kernel.CreateJobObjectW(None, None)))
        limits = _Limits(flags=_KILL_ON_JOB_CLOSE)
        pointer, size = ctypes.byref(limits), ctypes.sizeof(limits)
        _check_result(
            _kernel.SetInformationJobObject(job, _EXTENDED_LIMIT_INFORMATION, pointer, size)
        )
        process = wintypes.HANDLE(
            _check_result(_kernel.OpenProcess(_PROCESS_ALL_ACCESS, False, pid))
        )
        _check_result(_kernel.AssignProcessToJobObject(job, process))
        _resume(process)
        _kernel.CloseHandle(process)
        return job

    def _check_result(result: int | None) -> int:
        if not result:
            raise ctypes.WinError(ctypes.get_last_error())
        return result
