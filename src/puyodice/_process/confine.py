"""A script that limits its own process, and then becomes the launcher, whose programs inherit that.

Its arguments are the stack's size or 0, the one folder that may be written or "", and the command.
"""

import ctypes
import os
import resource
import sys

assert sys.platform != "win32"  # Type checkers skip the rest on other systems.

LARGEST_FILE = 1 << 28
SET_CHILD_SUBREAPER, SET_NO_NEW_PRIVS = 36, 38
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446

# Landlock's rights. Its second version brought REFER, and its third TRUNCATE.
WRITE_FILE, MAKE_DEVICES, REFER, TRUNCATE = 0x2, 0x840, 0x2000, 0x4000
REMOVE_AND_MAKE = 0x1FF0


def set_limit(kind: int, most: int) -> None:
    hard = resource.getrlimit(kind)[1]
    try:
        resource.setrlimit(
            kind, (most if hard == resource.RLIM_INFINITY else min(most, hard), hard)
        )
    except ValueError:  # macOS may refuse a stack that its own hard limit allows.
        return


def call(function: str, *arguments: int | bytes | None) -> int:
    words = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    return int(ctypes.CDLL(None)[function](*words))


def allow_writing_only_in(folder: str) -> None:
    """And to the streams and /dev/null. Without Landlock, nothing is confined."""
    if sys.platform != "linux":
        return
    if (version := call("syscall", CREATE_RULESET, None, 0, 1)) < 1:
        return
    on_files = WRITE_FILE | TRUNCATE * (version >= 3)
    rights = on_files | REMOVE_AND_MAKE | REFER * (version >= 2)
    rules = call("syscall", CREATE_RULESET, rights.to_bytes(8, sys.byteorder), 8, 0)
    home, null = (os.open(path, os.O_RDONLY) for path in (folder, os.devnull))
    places = {home: rights & ~MAKE_DEVICES} | dict.fromkeys((null, 0, 1, 2), on_files)
    for place, allowed in places.items():
        rule = allowed.to_bytes(8, sys.byteorder) + place.to_bytes(4, sys.byteorder)
        call("syscall", ADD_RULE, rules, 1, rule, 0)
    call("prctl", SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    if call("syscall", RESTRICT_SELF, rules, 0):
        sys.exit("Landlock is there, but refused to confine the program")


if __name__ == "__main__":
    stack, folder, *command = sys.argv[1:]
    set_limit(resource.RLIMIT_CORE, 0)
    set_limit(resource.RLIMIT_FSIZE, LARGEST_FILE)
    if int(stack):
        set_limit(resource.RLIMIT_STACK, int(stack))
    if sys.platform == "linux":
        call("prctl", SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # No orphan escapes the launcher.
    if folder:
        allow_writing_only_in(folder)
    os.execv(command[0], command)
