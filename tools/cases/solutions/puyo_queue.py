# Breadth-first from the top left; a column is refilled from a queue.
from collections import deque

field = [list(input()) for _ in range(12)]
dr = [1, -1, 0, 0]
dc = [0, 0, 1, -1]


def search(r, c):
    queue = deque([(r, c)])
    group = [(r, c)]
    seen[r][c] = True
    while queue:
        y, x = queue.popleft()
        for d in range(4):
            ny = y + dr[d]
            nx = x + dc[d]
            if ny < 0 or ny >= 12 or nx < 0 or nx >= 6:
                continue
            if not seen[ny][nx] and field[ny][nx] == field[r][c]:
                seen[ny][nx] = True
                queue.append((ny, nx))
                group.append((ny, nx))
    return group


def fall():
    for c in range(0, 6):
        kept = deque()
        for r in range(11, -1, -1):
            if field[r][c] != ".":
                kept.append(field[r][c])
        for r in range(11, -1, -1):
            if kept:
                field[r][c] = kept.popleft()
            else:
                field[r][c] = "."


chains = 0
while True:
    seen = [[False] * 6 for _ in range(12)]
    popped = False
    for r in range(0, 12):
        for c in range(0, 6):
            if field[r][c] != "." and not seen[r][c]:
                group = search(r, c)
                if len(group) >= 4:
                    popped = True
                    for y, x in group:
                        field[y][x] = "."
    if not popped:
        break
    fall()
    chains += 1
print(chains)
