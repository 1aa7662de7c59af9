"""Ctrl-C at chosen moments of a call."""

import signal
import sys
from pathlib import Path

import weiss_client as wc

_PACKAGE = str(Path(wc.__file__).parent)
#: What these do has no bearing on a pool's state, and they would make thousands of moments.
_PASSED_OVER = ("secrecy.py", "schema.py", "inputs.py")


def interrupted(call, moment):
    """Makes the call, with a SIGINT at the moment of this number, and returns whether that moment came.

    The moments are those at which Python looks for signals: as the client enters a function, and as a C
    function returns to it. A call that is not interrupted also gives its result.
    """
    left = moment

    def count(frame, event, _):
        nonlocal left
        file = frame.f_code.co_filename
        if event in ("call", "c_return") and file.startswith(_PACKAGE) and not file.endswith(_PASSED_OVER):
            left -= 1
            if left == -1:
                signal.raise_signal(signal.SIGINT)

    sys.setprofile(count)
    try:
        return False, call()
    except KeyboardInterrupt:
        return True, None
    finally:
        sys.setprofile(None)
