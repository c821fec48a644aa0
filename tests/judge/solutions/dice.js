const [n, m, row, column, k, ...rest] = require("fs").readFileSync("dev/stdin", "utf8").trim().split(/\s+/).map(Number);
const dx = [0, 0, 0, -1, 1], dy = [0, 1, -1, 0, 0], ahead = [0, 4, 5, 2, 3], behind = [0, 5, 4, 3, 2];
const face = [0, 0, 0, 0, 0, 0], tops = [];
let x = row, y = column;
for (const command of rest.slice(n * m, n * m + k)) {
    const nx = x + dx[command], ny = y + dy[command];
    if (nx < 0 || nx >= n || ny < 0 || ny >= m) continue;
    [x, y] = [nx, ny];
    const a = ahead[command], b = behind[command], cell = x * m + y;
    [face[0], face[b], face[1], face[a]] = [face[b], face[1], face[a], face[0]];
    if (rest[cell] === 0) rest[cell] = face[1];
    else [face[1], rest[cell]] = [rest[cell], 0];
    tops.push(face[0]);
}
console.log(tops.join("\n"));
