"""A program that cleans up after a parent that was killed. It needs nothing but the standard library.

It waits for its standard input to close. Then it kills the process group that its first argument names, and removes
the folder that its second argument names, if there is one. A parent that lives to clean up kills the sweeper first.
"""

import os
import sys

if __name__ == "__main__":
    os.read(0, 1)

    import shutil
    import signal
    import time
    from contextlib import suppress

    with suppress(OSError):
        os.killpg(int(sys.argv[1]), signal.SIGKILL)
    for folder in sys.argv[2:]:
        shutil.rmtree(folder, ignore_errors=True)
        # A process that was dying may have made one more file.
        time.sleep(0.2)
        shutil.rmtree(folder, ignore_errors=True)
