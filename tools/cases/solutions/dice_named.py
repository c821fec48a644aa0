# A variable for each face.
n, m, x, y, k = map(int, input().split())
grid = [list(map(int, input().split())) for _ in range(n)]
top = bottom = north = south = east = west = 0
dx = [0, 0, 0, -1, 1]
dy = [0, 1, -1, 0, 0]
for move in map(int, input().split()):
    nx = x + dx[move]
    ny = y + dy[move]
    if nx < 0 or nx >= n or ny < 0 or ny >= m:
        continue
    x = nx
    y = ny
    if move == 1:
        top, east, bottom, west = west, top, east, bottom
    if move == 2:
        top, west, bottom, east = east, top, west, bottom
    if move == 3:
        top, north, bottom, south = south, top, north, bottom
    if move == 4:
        top, south, bottom, north = north, top, south, bottom
    if grid[x][y] == 0:
        grid[x][y] = bottom
    else:
        bottom = grid[x][y]
        grid[x][y] = 0
    print(top)
