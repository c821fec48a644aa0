/* Walls of -1 round a flat map; a move into one is taken back. */
#include <stdio.h>

int cells[484];
int face[6];
int stride[5] = {0, 1, -1, -22, 22};

void cycle(int a, int b, int c, int d) {
    int kept = face[a];
    face[a] = face[b];
    face[b] = face[c];
    face[c] = face[d];
    face[d] = kept;
}

int main(void) {
    int rows, columns, row, column, count;
    scanf("%d %d %d %d %d", &rows, &columns, &row, &column, &count);
    for (int i = 0; i < 484; i++) {
        cells[i] = -1;
    }
    for (int i = 1; i <= rows; i++) {
        for (int j = 1; j <= columns; j++) scanf("%d", &cells[i * 22 + j]);
    }
    int at = (row + 1) * 22 + column + 1;
    for (int t = 0; t < count; t++) {
        int way;
        scanf("%d", &way);
        at += stride[way];
        int number = cells[at];
        if (number < 0) {
            at -= stride[way];
            continue;
        }
        if (way == 1) cycle(0, 5, 1, 4);
        if (way == 2) cycle(0, 4, 1, 5);
        if (way == 3) cycle(0, 3, 1, 2);
        if (way == 4) cycle(0, 2, 1, 3);
        cells[at] = number > 0 ? 0 : face[1];
        if (number > 0) face[1] = number;
        printf("%d\n", face[0]);
    }
    return 0;
}
