/* A border round the board, a queue in an array, a scan by columns, and holes that pull down. */
#include <stdio.h>

char cell[14][8];
int stamp[14][8];
int qr[72], qc[72];
int head, tail, turn;

void push(int r, int c, char color) {
    if (cell[r][c] == color && stamp[r][c] != turn) {
        stamp[r][c] = turn;
        qr[tail] = r;
        qc[tail] = c;
        tail++;
    }
}

int pop_all(void) {
    int any = 0;
    for (int j = 1; j <= 6; j++) {
        for (int i = 12; i >= 1; i--) {
            char color = cell[i][j];
            if (color == '.') continue;
            head = 0;
            tail = 0;
            push(i, j, color);
            while (head < tail) {
                int r = qr[head];
                int c = qc[head];
                head++;
                push(r - 1, c, color);
                push(r + 1, c, color);
                push(r, c - 1, color);
                push(r, c + 1, color);
            }
            if (tail < 4) continue;
            for (int k = 0; k < tail; k++) {
                cell[qr[k]][qc[k]] = '.';
            }
            any = 1;
        }
    }
    return any;
}

int main(void) {
    for (int i = 1; i <= 12; i++) scanf("%s", &cell[i][1]);
    turn = 1;
    while (pop_all()) {
        for (int j = 1; j <= 6; j++) {
            for (int i = 12; i > 1; i--) {
                if (cell[i][j] != '.') continue;
                for (int k = i - 1; k >= 1; k--) {
                    if (cell[k][j] != '.') {
                        cell[i][j] = cell[k][j];
                        cell[k][j] = '.';
                        break;
                    }
                }
            }
        }
        turn++;
    }
    printf("%d\n", turn - 1);
    return 0;
}
