"""Kill healer in the middle of an action. Python loads this into every process that has its folder on PYTHONPATH.

TRIPWIRE counts the moments just before and just after each of a worker's writes to the real schedd.
At that one, the worker's parent and the worker get SIGKILL.
"""

import os
import signal
from collections.abc import Callable
from itertools import count
from typing import Any

if "TRIPWIRE" in os.environ:
    import htcondor2

    moments = count(1)

    def step() -> None:
        if next(moments) == int(os.environ["TRIPWIRE"]):
            os.kill(os.getppid(), signal.SIGKILL)
            os.kill(os.getpid(), signal.SIGKILL)

    def wired(call: Callable[..., Any]) -> Callable[..., Any]:
        def between_steps(*args: Any) -> Any:
            step()
            result = call(*args)
            step()
            return result

        return between_steps

    htcondor2.Schedd.edit = wired(htcondor2.Schedd.edit)
    htcondor2.Schedd.act = wired(htcondor2.Schedd.act)
