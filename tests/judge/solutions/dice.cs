int[] Numbers() => Console.ReadLine()!.Trim().Split(' ').Select(int.Parse).ToArray();

int[] first = Numbers(), face = new int[6];
int n = first[0], m = first[1], x = first[2], y = first[3];
var map = Enumerable.Range(0, n).Select(_ => Numbers()).ToArray();
foreach (var command in Numbers())
{
    var (nx, ny, ahead) = command switch { 1 => (x, y + 1, 4), 2 => (x, y - 1, 5), 3 => (x - 1, y, 2), _ => (x + 1, y, 3) };
    if (nx < 0 || nx >= n || ny < 0 || ny >= m) continue;
    (x, y) = (nx, ny);
    (face[0], face[ahead ^ 1], face[1], face[ahead]) = (face[ahead ^ 1], face[1], face[ahead], face[0]);
    if (map[x][y] == 0) map[x][y] = face[1];
    else (face[1], map[x][y]) = (map[x][y], 0);
    Console.WriteLine(face[0]);
}
