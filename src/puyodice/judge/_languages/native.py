"""What is particular to C and C++: the warm start, headers of one's own, and the watcher."""

import re
import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from puyodice._base.language import Message
from puyodice.judge._languages import braces
from puyodice.judge._languages.watcher import Watcher
from puyodice.judge._process.command import Command, Run, WarmStart

# These change nothing but memory and the three streams, and cannot tell a case from a process.
_QUIET_C = re.compile(
    r"""(?:__|_IO_|__isoc\d\d_)?
        (?: v?[fs]?scanf | v?(?:f|s|sn|as)?printf | f?(?:get|put)[cs] | (?:get|put)char | ungetc
          | get(?:line|delim) | f?read | f?write | fflush | feof | ferror | fileno
          | clearerr | setv?buf | setlinebuf | perror | uflow | overflow
          | (?:m|c|re)alloc | free | aligned_alloc | posix_memalign
          | (?:mem|str|stp|wmem|wcs)[a-z]+ | bzero | bcmp | ato(?:i|l|ll|f) | qsort | bsearch
          | is(?:alnum|alpha|digit|lower|upper|space|print|punct|graph) | to(?:lower|upper)
          | l{0,2}(?:abs|div) | s?rand(?:om)? | time | exit | abort | atexit
          | (?:a?(?:sin|cos|tan)h?|atan2|sincos|exp2?|log(?:2|10)?|pow|sqrt|cbrt|hypot|f(?:abs|mod)
              |f(?:min|max)|ceil|floor|trunc|l{0,2}round|nextafter)[fl]?
        ) (?:_unlocked)? (?:_chk)? (?:64)?
      | _exit | _Exit | __libc_start_main | __gmon_start__ | _ITM_(?:de)?registerTMCloneTable
      | __assert_fail | __errno_location | __stack_chk_(?:fail|guard) | __ctype_\w+_loc
      | __libc_single_threaded | std(?:in|out|err) | __popcount[sd]i2 | __u?(?:div|mod)ti3
      | __getauxval | __pthread_key_create | _Jv_RegisterClasses
      | __cxa_(?!thread)\w+ | __gxx_personality_v0 | _Unwind_Resume | __dynamic_cast""",
    re.VERBOSE,
)
# Mangled names: `new`, `delete`, types, and whatever is in `std`.
_CPP_LIBRARY = re.compile(
    r"_Z(?:n[wa]|d[la]|TI|(?:T[VTSC]|GV)?(?:NK?)?(?:S[tabsiod]|10__cxxabiv1)).*"
)
_DISTURBED_CPP = re.compile(
    "thread|future|filebuf|fstream|basic_file|filesystem|random_device|seek|tell"
)
_ASSEMBLY = re.compile(rb"\b(?:asm|__asm|__asm__)\b")
# Each server has its own addresses, and so its own order in a set of pointers.
_CASES_FOR_A_SERVER = 50_000


def refusals(source: str, home: Path) -> Iterator[str]:
    """A header under an `#if` is mostly meant for one's own machine, and is let pass."""
    depth = 0
    for line, code in zip(source.split("\n"), braces.code_of(source).split("\n"), strict=True):
        directive = re.sub(r"\s", "", code)
        depth += directive.startswith("#if") - directive.startswith("#endif")
        header = re.search(r'"(.+?)"', line) if directive == "#include" and not depth else None
        if header and (home / header[1]).is_file():
            yield Message(
                "The judge would refuse it: it takes one file, so {name} will not be there.",
                name=header[1],
            )


def _lines(addresses: list[str], copy: Path, run_tool: Callable[[Command], Run]) -> list[int]:
    if not (tool := shutil.which("addr2line")):
        return []
    places = run_tool(Command([tool, "-se", "solution", *addresses], copy.parent)).stdout.decode()
    return [int(line) for line in re.findall(rf"(?m)^{re.escape(copy.name)}:([1-9]\d*)", places)]


WATCHER = Watcher(
    "native_watcher.c",
    ["-O0", "-g", "-gdwarf-4", "-no-pie", "-fsanitize-coverage=trace-pc", "native_watcher.c"],
    braces.loops,
    lines=_lines,
)


def warm_start(run: Command, tool: str, build: Callable[[Command], Run]) -> WarmStart | None:
    assert run.folder
    (binary,), lister = run.words, shutil.which("nm")
    if sys.platform != "linux" or not lister:
        return None
    if any(_ASSEMBLY.search(source.read_bytes()) for source in run.folder.glob("solution.c*")):
        return None
    listing = build(Command([lister, "--dynamic", "--undefined-only", "--portability", binary]))
    imports = re.findall(r"^[^@\s]+", listing.stdout.decode(errors="replace"), re.MULTILINE)
    if listing.status != 0 or listing.exceeded or is_disturbed(imports):
        return None
    source, library = Path(__file__).with_name("native_server.c"), "./native_server.so"
    words = [tool, "-x", "c", "-O1", "-shared", "-fPIC", str(source), "-o", library, "-ldl"]
    if build(Command(words, run.folder, {"TMPDIR": str(run.folder)})).status != 0:
        return None
    environment = {
        **run.environment,
        "LD_PRELOAD": library,
        "LD_BIND_NOW": "1",  # Or each case would look its functions up again.
        "GLIBC_TUNABLES": "glibc.pthread.rseq=0",  # The kernel owns that part of memory.
    }
    server = run._replace(environment=environment)
    return WarmStart(server, _CASES_FOR_A_SERVER, in_batches=True, fails_alike=False)


def is_disturbed(imports: list[str]) -> bool:
    """`imports` are the symbols that the executable takes from libraries."""
    return "__libc_start_main" not in imports or not all(
        _QUIET_C.fullmatch(name)
        or (_CPP_LIBRARY.fullmatch(name) and not _DISTURBED_CPP.search(name))
        for name in imports
    )
