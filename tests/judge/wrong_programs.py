"""Right solutions as people write them, and edits that make each wrong in one way.

They share nothing with the catalogue's models, so a diagnosis has to be earned.
"""

from pathlib import Path
from typing import NamedTuple

RIGHT = {
    "puyo": """\
from collections import deque

board = [list(input()) for _ in range(12)]
WAYS = [(1, 0), (-1, 0), (0, 1), (0, -1)]

def near(r, c):
    for dr, dc in WAYS:
        nr, nc = r + dr, c + dc
        if 0 <= nr < 12 and 0 <= nc < 6:
            yield nr, nc

def search(r, c):
    group, queue = [(r, c)], deque([(r, c)])
    seen[r][c] = True
    while queue:
        for nr, nc in near(*queue.popleft()):
            if not seen[nr][nc] and board[nr][nc] == board[r][c]:
                seen[nr][nc] = True
                group.append((nr, nc))
                queue.append((nr, nc))
    return group

def depth(r, c, level):
    marks.add((r, c))
    deepest = level
    for nr, nc in near(r, c):
        if (nr, nc) not in marks and board[nr][nc] == board[r][c]:
            deepest = max(deepest, depth(nr, nc, level + 1))
    return deepest

def unwind(r, c):
    marks.add((r, c))
    for nr, nc in near(r, c):
        if (nr, nc) not in marks and board[nr][nc] == board[r][c]:
            unwind(nr, nc)
    if len(marks) >= 4:
        board[r][c] = "."

def fall():
    for c in range(6):
        stack = [board[r][c] for r in range(12) if board[r][c] != "."]
        for r in range(11, -1, -1):
            board[r][c] = stack.pop() if stack else "."

chains = 0
while True:
    seen = [[False] * 6 for _ in range(12)]
    popped = 0
    for r in range(12):
        for c in range(6):
            if board[r][c] != "." and not seen[r][c]:
                marks = set()
                group = search(r, c)
                if len(group) >= 4:
                    for gr, gc in group: board[gr][gc] = "."
                    popped += 1
    if not popped:
        break
    fall()
    chains += 1
print(chains)
""",
    "dice": """\
n, m, x, y, k = map(int, input().split())
grid = [list(map(int, input().split())) for _ in range(n)]
commands = list(map(int, input().split()))
dx, dy = [0, 0, 0, -1, 1], [0, 1, -1, 0, 0]
d = [0] * 7  # 1 top, 2 north, 3 east, 4 west, 5 south, 6 bottom

def roll(command):
    if command == 1:
        d[1], d[3], d[6], d[4] = d[4], d[1], d[3], d[6]
    elif command == 2:
        d[1], d[3], d[6], d[4] = d[3], d[6], d[4], d[1]
    elif command == 3:
        d[1], d[2], d[6], d[5] = d[5], d[1], d[2], d[6]
    else:
        d[1], d[2], d[6], d[5] = d[2], d[6], d[5], d[1]

top, bottom = 1, 6
for command in commands:
    nx, ny = x + dx[command], y + dy[command]
    if not (0 <= nx < n and 0 <= ny < m):
        continue
    x, y = nx, ny
    roll(command)
    if grid[nx][ny] == 0:
        grid[nx][ny] = d[bottom]
    else:
        d[bottom] = grid[nx][ny]
        grid[nx][ny] = 0
    print(d[top])
""",
}


class Wrong(NamedTuple):
    problem: str
    name: str
    old: str
    new: str
    catalogued: bool = True
    """Whether `name` is the diagnosis. If not, there must be none."""
    verdict: str = "WA"

    @property
    def source(self):
        assert RIGHT[self.problem].count(self.old) == 1
        return RIGHT[self.problem].replace(self.old, self.new)


def novel(problem, name, old, new):
    return Wrong(problem, name, old, new, catalogued=False)


REMOVE = 'for gr, gc in group: board[gr][gc] = "."'
BIG_ENOUGH = "if len(group) >= 4:"
COLUMNS = "for c in range(6):\n        stack"
NEXT_BOTTOM = [
    (),
    (4, 3, 2, 5),
    (3, 4, 1, 6),
    (1, 6, 2, 5),
    (6, 1, 2, 5),
    (3, 4, 6, 1),
    (3, 4, 2, 5),
]

WRONG = [
    Wrong("puyo", "chain-per-group", "chains += 1", "chains += popped"),
    Wrong("puyo", "falls-during-scan", "popped += 1", "popped += 1; fall()"),
    Wrong("puyo", "one-group-per-step", BIG_ENOUGH, "if len(group) >= 4 and not popped:"),
    Wrong("puyo", "depth-as-size", BIG_ENOUGH, "if depth(r, c, 1) >= 4:"),
    Wrong("puyo", "removes-while-unwinding", REMOVE, "unwind(r, c)"),
    Wrong("puyo", "removes-only-four", "in group: board", "in group[:4]: board"),
    Wrong(
        "puyo",
        "top-row-lost",
        "[board[r][c] for r in range(12)",
        "[board[r][c] for r in range(1, 12)",
    ),
    Wrong("puyo", "edge-misplaced", "0 <= nc < 6", "0 < nc < 6"),
    Wrong("puyo", "wraps-around", "0 <= nr < 12 and 0 <= nc < 6", "nr < 12 and nc < 6"),
    Wrong("puyo", "joins-diagonals", "(0, -1)]", "(0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)]"),
    Wrong("puyo", "direction-missing", "(-1, 0), ", ""),
    Wrong("puyo", "pops-three", BIG_ENOUGH, "if len(group) >= 3:"),
    Wrong("puyo", "size-not-checked", BIG_ENOUGH, "if group:"),
    Wrong("puyo", "needs-five", BIG_ENOUGH, "if len(group) > 4:"),
    Wrong("puyo", "exactly-four", BIG_ENOUGH, "if len(group) == 4:"),
    Wrong("puyo", "color-missing", '!= "." and not seen', 'in "RGBY" and not seen'),
    Wrong("puyo", "one-step-only", "    fall()\n", ""),
    Wrong("puyo", "count-off-by-one", "print(chains)", "print(chains + 1)"),
    Wrong(
        "puyo",
        "one-step-only",
        "while True:\n    seen = [[False] * 6 for _ in range(12)]",
        "seen = [[False] * 6 for _ in range(12)]\nwhile True:",
    ),
    novel("puyo", "at-most-17-steps", "while True:", "for _ in range(17):"),
    novel("puyo", "one-digit", "print(chains)", "print(chains % 10)"),
    novel("puyo", "none-is-minus-one", "print(chains)", "print(chains or -1)"),
    novel("puyo", "last-column-hangs", COLUMNS, COLUMNS.replace("6", "5")),
    novel("puyo", "first-column-hangs", COLUMNS, COLUMNS.replace("6", "1, 6")),
    novel("puyo", "stack-reversed", "stack.pop()", "stack.pop(0)"),
    novel("puyo", "short-buffer", BIG_ENOUGH, "if 4 <= len(group) < 64:"),
    novel("puyo", "five-at-most", "in group: board", "in group[:5]: board"),
    novel("puyo", "start-stays", "in group: board", "in group[1:]: board"),
    novel("puyo", "two-groups-at-most", BIG_ENOUGH, "if len(group) >= 4 and popped < 2:"),
    novel("puyo", "toggled-flag", "popped += 1", "popped = not popped"),
    novel(
        "puyo",
        "floor-not-scanned",
        "popped = 0\n    for r in range(12)",
        "popped = 0\n    for r in range(11)",
    ),
    novel(
        "puyo",
        "wall-not-scanned",
        "for c in range(6):\n            if",
        "for c in range(5):\n            if",
    ),
    novel("puyo", "p-is-b", "input()", 'input().replace("P", "B")'),
    novel("puyo", "corner-missed", "0 <= nc < 6:", "0 <= nc < 6 and (nr, nc) != (0, 5):"),
    novel(
        "puyo",
        "rows-run-on",
        "nr, nc = r + dr, c + dc",
        "nr, nc = divmod(6 * (r + dr) + c + dc, 6)",
    ),
    novel(
        "puyo",
        "only-lines",
        BIG_ENOUGH,
        "if len(group) >= 4 and any(len(set(axis)) == 1 for axis in zip(*group)):",
    ),
    Wrong("puyo", "edge-misplaced", "0 <= nc < 6", "0 <= nc <= 6", verdict="RE"),
    Wrong("puyo", "reads-below-floor", "nr < 12", "nr <= 12", catalogued=False, verdict="RE"),
    Wrong("dice", "n-m-swapped", "nx < n and 0 <= ny < m", "nx < m and 0 <= ny < n"),
    Wrong("dice", "bounds-off-by-one", "ny < m", "ny <= m", verdict="RE"),
    Wrong("dice", "x-y-swapped", "n, m, x, y, k", "n, m, y, x, k"),
    Wrong(
        "dice",
        "turn-lost",
        "    roll(command)\n",
        f"    bottom = {NEXT_BOTTOM}[bottom][command - 1]; top = 7 - bottom\n",
    ),
    Wrong("dice", "position-not-stored", "    x, y = nx, ny\n", ""),
    Wrong("dice", "north-south-swapped", "[0, 0, 0, -1, 1]", "[0, 0, 0, 1, -1]"),
    Wrong("dice", "east-west-swapped", "[0, 1, -1, 0, 0]", "[0, -1, 1, 0, 0]"),
    Wrong("dice", "axes-swapped", "dx, dy =", "dy, dx ="),
    Wrong("dice", "cell-not-cleared", "        grid[nx][ny] = 0\n", ""),
    Wrong("dice", "cell-not-written", "grid[nx][ny] = d[bottom]", "pass"),
    Wrong(
        "dice",
        "bottom-cleared",
        "grid[nx][ny] = d[bottom]",
        "grid[nx][ny] = d[bottom]; d[bottom] = 0",
    ),
    Wrong("dice", "bounds-off-by-one", "0 <= nx < n", "0 < nx < n"),
    Wrong("dice", "rolls-one-way", "d[3], d[6], d[4], d[1]", "d[4], d[1], d[3], d[6]"),
    Wrong("dice", "top-bottom-confused", "print(d[top])", "print(d[bottom])"),
    Wrong("dice", "faces-numbered", "[0] * 7", "list(range(7))"),
    Wrong("dice", "prints-when-ignored", "continue", "print(d[top]); continue"),
    Wrong("dice", "rolls-when-ignored", "continue", "roll(command); continue"),
    Wrong("dice", "leaves-the-map", "continue", "x, y = nx, ny; continue"),
    Wrong("dice", "stops-when-ignored", "continue", "break"),
    novel("dice", "face-duplicated", "d[2], d[6], d[5], d[1]", "d[2], d[6], d[5], d[2]"),
    novel("dice", "sides-exchanged", "d[5], d[1], d[2], d[6]", "d[5], d[6], d[2], d[1]"),
    novel("dice", "999-commands", "in commands:", "in commands[:999]:"),
    novel("dice", "last-command-lost", "in commands:", "in commands[:-1]:"),
    novel("dice", "nine-is-empty", "if grid[nx][ny] == 0", "if grid[nx][ny] % 9 == 0"),
    novel("dice", "19-rows", "0 <= nx < n", "0 <= nx < min(n, 19)"),
    novel("dice", "19-columns", "0 <= ny < m", "0 <= ny < min(m, 19)"),
    novel("dice", "square-only", "0 <= ny < m", "0 <= ny < min(n, m)"),
    novel("dice", "adds-to-face", "d[bottom] = grid[nx][ny]", "d[bottom] += grid[nx][ny]"),
    novel(
        "dice",
        "keeps-first-number",
        "d[bottom] = grid[nx][ny]",
        "d[bottom] = d[bottom] or grid[nx][ny]",
    ),
    novel("dice", "cell-takes-top", "grid[nx][ny] = d[bottom]", "grid[nx][ny] = d[top]"),
    novel("dice", "zeros-not-printed", "print(d[top])", "d[top] and print(d[top])"),
    novel("dice", "no-separator", "print(d[top])", "print(d[top], end='')"),
    novel("dice", "starts-in-corner", "top, bottom = 1, 6", "top, bottom, x, y = 1, 6, 0, 0"),
    Wrong(
        "dice",
        "cell-not-written",
        "    else:\n        d[bottom]",
        "    if grid[nx][ny]:\n        d[bottom]",
    ),
]


def source_of(name):
    return next(wrong.source for wrong in WRONG if wrong.name == name)


def compiled_source(name, *, wrong=None):
    """A right program from `solutions/`, or that program with the mistake named `wrong`."""
    source = (Path(__file__).parent / "solutions" / name).read_text(encoding="utf-8")
    if wrong is None:
        return source
    old, new = COMPILED_EDITS[name][wrong]
    assert source.count(old) == 1
    return source.replace(old, new)


COMPILED_EDITS = {
    "puyo.cpp": {
        "needs-five": ("size() >= 4", "size() > 4"),
        "top-row-lost": ("landing = 11; r >= 0", "landing = 11; r > 0"),
    },
    "dice.c": {"cell-not-cleared": (", map[x][y] = 0;", ";")},
    "Puyo.java": {"top-row-lost": ("landing = 11; r >= 0", "landing = 11; r > 0")},
    "Dice.java": {
        "cell-not-cleared": (" map[x][y] = 0; }", " }"),
        "stops-when-ignored": ("continue", "break"),
    },
}
