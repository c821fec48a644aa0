/* Counts a group by recursion, erases it by another, and lets each puyo sink. */
#include <stdio.h>

char map[12][8];
int seen[12][6];
int dy[4] = {0, 0, 1, -1};
int dx[4] = {1, -1, 0, 0};

int count(int y, int x, char color) {
    if (y < 0 || y > 11 || x < 0 || x > 5) return 0;
    if (seen[y][x] || map[y][x] != color) return 0;
    int total = 1;
    seen[y][x] = 1;
    for (int d = 0; d < 4; d++) {
        total += count(y + dy[d], x + dx[d], color);
    }
    return total;
}

void erase(int y, int x, char color) {
    map[y][x] = '.';
    for (int d = 0; d < 4; d++) {
        int ny = y + dy[d];
        int nx = x + dx[d];
        if (ny >= 0 && ny < 12 && nx >= 0 && nx < 6 && map[ny][nx] == color) {
            erase(ny, nx, color);
        }
    }
}

void sink(void) {
    for (int x = 0; x < 6; x++) {
        for (int y = 10; y >= 0; y--) {
            if (map[y][x] == '.') continue;
            int k = y;
            while (k < 11 && map[k + 1][x] == '.') {
                map[k + 1][x] = map[k][x];
                map[k][x] = '.';
                k++;
            }
        }
    }
}

int main(void) {
    int chains = 0;
    for (int y = 0; y < 12; y++) scanf("%s", map[y]);
    while (1) {
        int groups = 0;
        for (int y = 0; y < 12; y++) {
            for (int x = 0; x < 6; x++) {
                seen[y][x] = 0;
            }
        }
        for (int y = 11; y >= 0; y--) {
            for (int x = 0; x < 6; x++) {
                if (map[y][x] != '.' && count(y, x, map[y][x]) >= 4) {
                    erase(y, x, map[y][x]);
                    groups++;
                }
            }
        }
        if (groups == 0) break;
        sink();
        chains++;
    }
    printf("%d\n", chains);
    return 0;
}
