/* A table says where each face comes from. */
#include <stdio.h>

int map[20][20];
int moves[1000];
int die[6], old[6];
int from[4][6] = {{3, 1, 0, 5, 4, 2}, {2, 1, 5, 0, 4, 3}, {4, 0, 2, 3, 5, 1}, {1, 5, 2, 3, 0, 4}};
int dr[4] = {0, 0, -1, 1};
int dc[4] = {1, -1, 0, 0};

int main(void) {
    int n, m, r, c, k;
    scanf("%d %d %d %d %d", &n, &m, &r, &c, &k);
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++) scanf("%d", &map[i][j]);
    }
    for (int i = 0; i < k; i++) scanf("%d", &moves[i]);
    for (int i = 0; i < k; i++) {
        int d = moves[i] - 1;
        int nr = r + dr[d];
        int nc = c + dc[d];
        if (nr < 0 || nc < 0 || nr >= n || nc >= m) continue;
        r = nr;
        c = nc;
        for (int j = 0; j < 6; j++) {
            old[j] = die[j];
        }
        for (int j = 0; j < 6; j++) {
            die[j] = old[from[d][j]];
        }
        if (map[r][c] == 0) {
            map[r][c] = die[5];
        } else {
            die[5] = map[r][c];
            map[r][c] = 0;
        }
        printf("%d\n", die[0]);
    }
    return 0;
}
