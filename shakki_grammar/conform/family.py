"""Starts a process so that it can be ended with all that it starts. Each system has its own way."""

import os
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from subprocess import PIPE
from typing import NamedTuple


class Family(NamedTuple):
    """A process with three pipes, and the function that ends it and its descendants, once."""

    process: subprocess.Popen[bytes]
    end: Callable[[], None]


if sys.platform != "win32":

    def start_family(command: list[str] | str, folder: str | None) -> Family:
        """Start a process in a session of its own, which its descendants inherit."""
        process = subprocess.Popen(
            command, stdin=PIPE, stdout=PIPE, stderr=PIPE, cwd=folder, start_new_session=True
        )

        def end() -> None:
            # All of them may have ended already.
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)

        return Family(process, end)

else:
    import ctypes
    from ctypes import wintypes

    # The standard library has no jobs, so these names and numbers are those of Windows's own API.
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

    def start_family(command: list[str] | str, folder: str | None) -> Family:
        """Start a process in a job, which its descendants inherit and which ends when we do."""
        # It starts suspended, so that it has no children before it is in the job. A group of its
        # own keeps Ctrl-C from it, which would look like a crash of the reader.
        flags = _CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
        process = subprocess.Popen(
            command, stdin=PIPE, stdout=PIPE, stderr=PIPE, cwd=folder, creationflags=flags
        )
        try:
            job = _resume_in_a_job(process.pid)
        except OSError:
            process.kill()
            raise

        def end() -> None:
            _kernel.CloseHandle(job)

        return Family(process, end)

    def _resume_in_a_job(pid: int) -> wintypes.HANDLE:
        job = wintypes.HANDLE(_checked(_kernel.CreateJobObjectW(None, None)))
        limits = _Limits(flags=_KILL_ON_JOB_CLOSE)
        place, size = ctypes.byref(limits), ctypes.sizeof(limits)
        _checked(_kernel.SetInformationJobObject(job, _EXTENDED_LIMIT_INFORMATION, place, size))
        process = wintypes.HANDLE(_checked(_kernel.OpenProcess(_PROCESS_ALL_ACCESS, False, pid)))
        _checked(_kernel.AssignProcessToJobObject(job, process))
        _resume(process)
        _kernel.CloseHandle(process)
        return job

    def _checked(result: int | None) -> int:
        if not result:
            raise ctypes.WinError(ctypes.get_last_error())
        return result
