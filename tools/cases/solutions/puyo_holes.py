# Recursive; collects what pops, and then closes the holes one at a time from the top.
board = [list(input()) for _ in range(12)]


def visit(y, x, color, group):
    done.add((y, x))
    group.append((y, x))
    for a, b in ((y - 1, x), (y, x + 1), (y + 1, x), (y, x - 1)):
        if 0 <= a < 12 and 0 <= b < 6 and board[a][b] == color and (a, b) not in done:
            visit(a, b, color, group)


answer = 0
while True:
    done = set()
    holes = []
    for i in range(0, 12):
        for j in range(0, 6):
            if board[i][j] == "." or (i, j) in done:
                continue
            group = []
            visit(i, j, board[i][j], group)
            if len(group) > 3:
                group.sort()
                holes.extend(group)
    if len(holes) == 0:
        break
    holes.sort()
    for y, x in holes:
        for k in range(y, 0, -1):
            board[k][x] = board[k - 1][x]
        board[0][x] = "."
    answer += 1
print(answer)
