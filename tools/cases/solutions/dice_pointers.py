# The numbers stay where they are; only the faces that are up, north and east are followed.
n, m, row, col, k = map(int, input().split())
marks = {}
for i in range(0, n):
    line = input().split()
    for j in range(0, m):
        marks[i, j] = int(line[j])
numbers = [0] * 7
up, north, east = 1, 2, 3
steps = {1: (0, 1), 2: (0, -1), 3: (-1, 0), 4: (1, 0)}
for word in input().split():
    way = int(word)
    a = row + steps[way][0]
    b = col + steps[way][1]
    if (a, b) in marks:
        row, col = a, b
        if way == 1:
            up, east = 7 - east, up
        elif way == 2:
            up, east = east, 7 - up
        elif way == 3:
            up, north = 7 - north, up
        else:
            up, north = north, 7 - up
        found = marks[a, b]
        if found != 0:
            numbers[7 - up] = found
            marks[a, b] = 0
        else:
            marks[a, b] = numbers[7 - up]
        print(numbers[up])
