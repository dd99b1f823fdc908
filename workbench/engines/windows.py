"""On Windows, a job object stands for a process group. The system ends its programs when this process goes."""

import subprocess
import sys
from collections.abc import Sequence
from typing import Any

if sys.platform == "win32":
    import psutil
    import win32api
    import win32con
    import win32job

    class Job:
        def __init__(self) -> None:
            self._job = win32job.CreateJobObject(None, "")
            kind = win32job.JobObjectExtendedLimitInformation
            limits = win32job.QueryInformationJobObject(self._job, kind)
            limits["BasicLimitInformation"]["LimitFlags"] = win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            win32job.SetInformationJobObject(self._job, kind, limits)

        def start(self, command: str | Sequence[str], **how: Any) -> "subprocess.Popen[bytes]":
            """It begins suspended, so that it starts no program outside the job. It does not hear Ctrl-C."""
            flags = win32con.CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
            process = subprocess.Popen(command, creationflags=flags, **how)
            handle = win32api.OpenProcess(win32con.PROCESS_ALL_ACCESS, False, process.pid)
            win32job.AssignProcessToJobObject(self._job, handle)
            psutil.Process(process.pid).resume()
            return process

        def kill(self) -> None:
            win32job.TerminateJobObject(self._job, 1)

        close = kill
