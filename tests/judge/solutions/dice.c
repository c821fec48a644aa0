#include <stdio.h>

int map[20][20], face[6]; /* top, bottom, north, south, east, west */

int main(void) {
    static const int dx[] = {0, 0, 0, -1, 1}, dy[] = {0, 1, -1, 0, 0};
    static const int ahead[] = {0, 4, 5, 2, 3}, behind[] = {0, 5, 4, 3, 2};
    int n, m, x, y, k, command;
    if (scanf("%d %d %d %d %d", &n, &m, &x, &y, &k) != 5) return 1;
    for (int i = 0; i < n * m; i++)
        if (scanf("%d", &map[i / m][i % m]) != 1) return 1;
    while (k-- && scanf("%d", &command) == 1) {
        int nx = x + dx[command], ny = y + dy[command];
        if (nx < 0 || nx >= n || ny < 0 || ny >= m) continue;
        x = nx, y = ny;
        int top = face[0];
        face[0] = face[behind[command]];
        face[behind[command]] = face[1];
        face[1] = face[ahead[command]];
        face[ahead[command]] = top;
        if (map[x][y]) face[1] = map[x][y], map[x][y] = 0;
        else map[x][y] = face[1];
        printf("%d \r\n", face[0]);
    }
    puts("");
    return 0;
}
