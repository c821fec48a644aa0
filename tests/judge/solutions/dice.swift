func numbers() -> [Int] { readLine()!.split(separator: " ").map { Int($0)! } }

let first = numbers()
let n = first[0], m = first[1]
var x = first[2], y = first[3]
var map = (0..<n).map { _ in numbers() }
var face = [Int](repeating: 0, count: 6)
let dx = [0, 0, 0, -1, 1], dy = [0, 1, -1, 0, 0], aheads = [0, 4, 5, 2, 3]
for command in numbers() {
    let nx = x + dx[command], ny = y + dy[command]
    if nx < 0 || nx >= n || ny < 0 || ny >= m { continue }
    x = nx
    y = ny
    let ahead = aheads[command], top = face[0]
    face[0] = face[ahead ^ 1]
    face[ahead ^ 1] = face[1]
    face[1] = face[ahead]
    face[ahead] = top
    if map[x][y] == 0 {
        map[x][y] = face[1]
    } else {
        face[1] = map[x][y]
        map[x][y] = 0
    }
    print(face[0])
}
