# The die is two rings of four faces, which share the top and the bottom.
import sys
from collections import deque

data = list(map(int, sys.stdin.read().split()))
rows, columns, r, c, count = data[:5]
cells = data[5 : 5 + rows * columns]
commands = data[5 + rows * columns :]
across = deque([0, 0, 0, 0])
along = deque([0, 0, 0, 0])
out = []
for i in range(0, count):
    way = commands[i]
    if way <= 2:
        step = 1 if way == 1 else -1
        if not 0 <= c + step < columns:
            continue
        c += step
        across.rotate(step)
        along[0] = across[0]
        along[2] = across[2]
    else:
        step = 1 if way == 4 else -1
        if not 0 <= r + step < rows:
            continue
        r += step
        along.rotate(step)
        across[0] = along[0]
        across[2] = along[2]
    at = r * columns + c
    if cells[at] > 0:
        across[2] = cells[at]
        along[2] = cells[at]
        cells[at] = 0
    else:
        cells[at] = along[2]
    out.append(across[0])
print("\n".join(map(str, out)))
