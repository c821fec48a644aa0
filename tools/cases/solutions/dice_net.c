/* The die is its net, as the statement draws it. */
#include <stdio.h>

int board[20][20];
int net[4][3];
int n, m, x, y, k;

int roll(int way) {
    int kept = net[1][1];
    if (way == 1 && y + 1 < m) {
        y++;
        net[1][1] = net[1][0];
        net[1][0] = net[3][1];
        net[3][1] = net[1][2];
        net[1][2] = kept;
    } else if (way == 2 && y > 0) {
        y--;
        net[1][1] = net[1][2];
        net[1][2] = net[3][1];
        net[3][1] = net[1][0];
        net[1][0] = kept;
    } else if (way == 3 && x >= 1) {
        x--;
        net[1][1] = net[2][1];
        net[2][1] = net[3][1];
        net[3][1] = net[0][1];
        net[0][1] = kept;
    } else if (way == 4 && x < n - 1) {
        x++;
        net[1][1] = net[0][1];
        net[0][1] = net[3][1];
        net[3][1] = net[2][1];
        net[2][1] = kept;
    } else {
        return 0;
    }
    return 1;
}

int main(void) {
    scanf("%d %d %d %d %d", &n, &m, &x, &y, &k);
    for (int i = 0; i < n * m; i++) scanf("%d", &board[i / m][i % m]);
    while (k > 0) {
        int way;
        scanf("%d", &way);
        k--;
        if (!roll(way)) continue;
        if (board[x][y] >= 1) {
            net[3][1] = board[x][y];
            board[x][y] = 0;
        } else {
            board[x][y] = net[3][1];
        }
        printf("%d\n", net[1][1]);
    }
    return 0;
}
