/* The function under test: chains on 12 x 6 boards. It has no globals, so threads can share it. */
#include <stddef.h>
#include <stdint.h>

enum { ROWS = 12, COLUMNS = 6, CELLS = ROWS * COLUMNS };

/* Lists the group of the puyo at `start`, and returns its size. */
static int find_group(const uint8_t *board, int start, uint8_t *seen, int *group) {
    int size = 1;
    group[0] = start, seen[start] = 1;
    for (int i = 0; i < size; i++) {
        const int at = group[i], column = at % COLUMNS;
        const int beside[4] = {at - COLUMNS, at + COLUMNS, column > 0 ? at - 1 : -1,
                               column < COLUMNS - 1 ? at + 1 : -1};
        for (int k = 0; k < 4; k++) {
            const int next = beside[k];
            if (next >= 0 && next < CELLS && !seen[next] && board[next] == board[start])
                seen[next] = 1, group[size++] = next;
        }
    }
    return size;
}

static int pop(uint8_t *board) {
    uint8_t seen[CELLS] = {0};
    int group[CELLS], popped = 0;
    for (int at = 0; at < CELLS; at++) {
        const int size = board[at] && !seen[at] ? find_group(board, at, seen, group) : 0;
        for (int i = 0; size >= 4 && i < size; i++) board[group[i]] = 0, popped = 1;
    }
    return popped;
}

static void fall(uint8_t *board) {
    for (int column = 0; column < COLUMNS; column++) {
        int floor = CELLS - COLUMNS + column;
        for (int at = floor; at >= 0; at -= COLUMNS) {
            const uint8_t puyo = board[at];
            board[at] = 0;
            if (puyo) board[floor] = puyo, floor -= COLUMNS;
        }
    }
}

/* Leaves each board as it is after its chain. */
void count_chains(uint8_t *boards, size_t count, int32_t *chains) {
    for (size_t i = 0; i < count; i++)
        for (chains[i] = 0; pop(boards + i * CELLS); chains[i]++) fall(boards + i * CELLS);
}
