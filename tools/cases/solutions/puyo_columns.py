# Columns are lists from the floor up; groups are merged by union and find.
lines = [input() for _ in range(12)]
columns = [[] for _ in range(6)]
for y in range(11, -1, -1):
    for x in range(0, 6):
        if lines[y][x] != ".":
            columns[x].append(lines[y][x])


def find(a):
    while parent[a] != a:
        a = parent[a]
    return a


def union(a, b):
    a = find(a)
    b = find(b)
    if a != b:
        parent[b] = a
        size[a] += size[b]


steps = 0
while True:
    parent = list(range(72))
    size = [1] * 72
    for x in range(0, 6):
        for y in range(0, len(columns[x])):
            if y > 0 and columns[x][y - 1] == columns[x][y]:
                union(x * 12 + y - 1, x * 12 + y)
            if x > 0 and y < len(columns[x - 1]) and columns[x - 1][y] == columns[x][y]:
                union(x * 12 + y - 12, x * 12 + y)
    removed = 0
    for x in range(0, 6):
        for y in range(len(columns[x]) - 1, -1, -1):
            if size[find(x * 12 + y)] >= 4:
                del columns[x][y]
                removed += 1
    if removed == 0:
        break
    steps += 1
print(steps)
