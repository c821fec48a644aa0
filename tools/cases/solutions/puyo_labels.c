/* A flat board: labels spread until they rest, and puyos fall in repeated passes. */
#include <stdio.h>

char puyo[72];
int label[72];
int members[72];
int changed;

void join(int a, int b) {
    if (puyo[a] != puyo[b] || label[a] == label[b]) return;
    int least = label[a] < label[b] ? label[a] : label[b];
    label[a] = least;
    label[b] = least;
    changed = 1;
}

int main(void) {
    int steps = 0;
    for (int i = 0; i < 72; i++) scanf(" %c", &puyo[i]);
    for (int step = 0; step < 18; step++) {
        int gone = 0;
        for (int i = 0; i < 72; i++) {
            label[i] = i;
            members[i] = 0;
        }
        do {
            changed = 0;
            for (int i = 0; i < 72; i++) {
                if (puyo[i] == '.') continue;
                if (i % 6 < 5) join(i, i + 1);
                if (i / 6 < 11) join(i, i + 6);
            }
        } while (changed);
        for (int i = 0; i < 72; i++) {
            members[label[i]]++;
        }
        for (int i = 0; i < 72; i++) {
            if (members[label[i]] > 3) {
                puyo[i] = '.';
                gone++;
            }
        }
        if (gone < 1) break;
        for (int pass = 0; pass < 11; pass++) {
            for (int i = 71; i >= 6; i--) {
                if (puyo[i] == '.') {
                    puyo[i] = puyo[i - 6];
                    puyo[i - 6] = '.';
                }
            }
        }
        steps++;
    }
    printf("%d\n", steps);
    return 0;
}
