/* Runs what answers.py wrote through every back end, and prints their names. It needs no Python, so
 * it can be built for another CPU and emulated. It is short-lived, and frees nothing. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dice/roller.h"
#include "puyo/generators/game_pairs.h"
#include "puyo/general/shape.h"

enum { BOARDS = 1, CHILDREN, MOVES, TRIGGERS, PAIRS, GAMES, POISON = 0xEE };

static int backends[PD_BACKENDS], backend_count, backend;

#define EACH_BACKEND for (int at = 0; at < backend_count && (backend = backends[at], 1); at++)
#define EACH_KERNEL(k) EACH_BACKEND for (const pd_engine *k = engine_for(&b.rules); k; k = NULL)
#define CHECK(condition) check(condition, #condition, __LINE__)
#define SAME(a, b, count) !memcmp(a, b, (count) * sizeof *(a))

static void check(int holds, const char *condition, int line) {
    if (holds) return;
    fprintf(stderr, "%s differs at line %d: %s\n", pd_backend_name(backend), line, condition);
    exit(1);
}

static const pd_engine *engine_for(const pd_rules *rules) {
    if (pd_fits(rules)) return pd_engine_for(backend, NULL);
    CHECK(!pd_extra_work(rules));
    return pd_general_engine_for(rules, backend);
}

static void *space(size_t bytes) {
    void *memory = malloc(bytes);
    if (!memory) abort();
    return memset(memory, POISON, bytes);
}

static void *copy_of(const void *from, size_t bytes) { return memcpy(space(bytes), from, bytes); }

static int32_t number(void) {
    uint8_t b[4];
    if (fread(b, 4, 1, stdin) != 1) abort();
    return (int32_t)(b[0] | b[1] << 8 | b[2] << 16 | (uint32_t)b[3] << 24);
}

#define READER(name, type)                                             \
    static type *name(size_t count) {                                  \
        type *values = space(count * sizeof(type));                    \
        for (size_t i = 0; i < count; i++) values[i] = (type)number(); \
        return values;                                                 \
    }
READER(read_bytes, uint8_t)
READER(read_words, uint16_t)
READER(read_ints, int32_t)
READER(read_scores, int64_t)

typedef struct {
    pd_rules rules;
    size_t count, size;
    uint8_t *cells;
} batch;

typedef pd_outcomes outcomes;

static batch read_batch(void) {
    batch b;
    memcpy(&b.rules, read_ints(7), sizeof(puyodice_rules));
    b.rules.hard = 0;
    b.count = number();
    b.size = b.rules.width * b.rules.height;
    b.cells = read_bytes(b.count * b.size);
    return b;
}

static outcomes read_outcomes(size_t count, size_t size) {
    outcomes o = {0};
    o.chains = read_words(count);
    o.scores = read_scores(count);
    o.finals = read_bytes(count * size);
    return o;
}

static outcomes blank_outcomes(size_t count, size_t size) {
    return (outcomes){space(2 * count), space(8 * count), space(count * size), space(count)};
}

static void compare(outcomes got, outcomes right, size_t count, size_t size) {
    CHECK(SAME(got.chains, right.chains, count));
    CHECK(SAME(got.scores, right.scores, count));
    CHECK(SAME(got.finals, right.finals, count * size));
}

static pd_batch packed(const pd_engine *k, const batch *b, const uint8_t *cells, int settle, int code) {
    const pd_batch boards = {k, &b->rules, space(k->bytes(&b->rules, b->count)), b->count};
    CHECK(k->pack(boards, cells, settle) == code);
    return boards;
}

static uint8_t *unpacked(pd_batch boards) {
    uint8_t *cells = space(boards.count * pd_cells(boards.rules));
    boards.engine->unpack(boards, cells);
    return cells;
}

/* Made from the header's description, without a kernel's help. */
static puyodice_field field_of(batch b, const uint8_t *cells) {
    puyodice_field field = {{{0}}};
    for (size_t i = 0; i < b.size; i++) {
        int row = b.rules.height - 1 - i / b.rules.width, column = i % b.rules.width;
        for (int p = 0; p < PD_PLANES; p++) field.planes[p][column] |= (cells[i] >> p & 1) << row;
    }
    return field;
}

/* A copy in which each puyo has risen by a random distance, keeping its order in its column. */
static uint8_t *lifted(batch b) {
    uint8_t *cells = copy_of(b.cells, b.count * b.size);
    for (size_t i = 0; i < b.count * b.size; i++)
        for (size_t from = i, to; from % b.size >= (size_t)b.rules.width; from = to) {
            to = from - b.rules.width;
            if (cells[to] || rand() % 4 == 0) break;
            cells[to] = cells[from], cells[from] = 0;
        }
    return cells;
}

static void replay_packing(const pd_engine *k, batch b) {
    const size_t total = b.count * b.size;
    uint8_t *cells = copy_of(b.cells, total), *afloat = lifted(b);
    CHECK(SAME(unpacked(packed(k, &b, b.cells, 0, 0)), b.cells, total));
    CHECK(SAME(unpacked(packed(k, &b, afloat, 1, 0)), b.cells, total));
    packed(k, &b, afloat, 0, PUYODICE_BAD_FLOATING);
    cells[total / 2] = (uint8_t)(b.rules.colors + 1);
    packed(k, &b, cells, 1, PUYODICE_BAD_CELL);
}

static void replay_boards(void) {
    const batch b = read_batch();
    const outcomes right = read_outcomes(b.count, b.size);
    EACH_KERNEL(k) {
        const pd_batch boards = packed(k, &b, b.cells, 0, 0);
        outcomes got = {space(2 * b.count), NULL, NULL, NULL};
        replay_packing(k, b);
        k->resolve(boards, got);
        CHECK(SAME(got.chains, right.chains, b.count));
        k->resolve(boards, got = blank_outcomes(b.count, b.size));
        compare(got, right, b.count, b.size);
        CHECK(!k->resolve_cells(&b.rules, b.cells, b.count, 0, got = blank_outcomes(b.count, b.size)));
        compare(got, right, b.count, b.size);
        k->resolve_in_place(boards, got = blank_outcomes(b.count, b.size));
        got.finals = unpacked(boards);
        compare(got, right, b.count, b.size);
        for (size_t i = 0; pd_fits(&b.rules) && i < b.count; i++) {
            puyodice_field field = field_of(b, b.cells + i * b.size);
            const puyodice_field final = field_of(b, right.finals + i * b.size);
            int64_t score = -1;
            CHECK(k->field_chains(&b.rules, &field) == right.chains[i]);
            CHECK(k->field_simulate(&b.rules, &field, &score) == right.chains[i]);
            CHECK(score == right.scores[i] && SAME(&field, &final, 1));
        }
    }
}

static void replay_children(void) {
    const batch b = read_batch();
    const pd_pairs pairs = {read_bytes(2 * b.count), 2};
    const size_t count = number();
    const outcomes right = read_outcomes(count, b.size);
    const int64_t *parents = read_scores(count);
    const uint8_t *actions = read_bytes(count), *dead = read_bytes(count);
    EACH_KERNEL(k) {
        for (int keeps_packed = 0; keeps_packed < 2; keeps_packed++) {
            const pd_batch finals = {k, &b.rules, calloc(k->bytes(&b.rules, count), 1), count};
            pd_children got = {0, count, blank_outcomes(count, b.size), space(8 * count), space(count), NULL};
            if (keeps_packed) got.packed = finals.boards, got.outcomes.finals = NULL;
            CHECK(k->expand(packed(k, &b, b.cells, 0, 0), pairs, 0, &got) && got.made == count);
            if (keeps_packed) got.outcomes.finals = unpacked(finals);
            compare(got.outcomes, right, count, b.size);
            CHECK(SAME(got.parents, parents, count) && SAME(got.actions, actions, count));
            CHECK(SAME(got.outcomes.dead, dead, count));
        }
        if (!pd_fits(&b.rules)) continue;
        size_t at = 0;
        for (size_t i = 0; i < b.count; i++) {
            const puyodice_field field = field_of(b, b.cells + i * b.size);
            const uint8_t *pair = pairs.codes + 2 * i;
            puyodice_child got[PUYODICE_FIELD_CHILDREN];
            const int made = k->field_expand(&b.rules, &field, pair[0], pair[1], got);
            for (int j = 0; j < made && at < count; j++, at++) {
                const puyodice_field final = field_of(b, right.finals + at * b.size);
                CHECK(SAME(&got[j].field, &final, 1) && got[j].score == right.scores[at]);
                CHECK(got[j].placement == actions[at] && got[j].dead == dead[at]);
            }
        }
        CHECK(at == count);
    }
}

/* The same puyos land in a block of boards, and in each of them alone. */
static void replay_drops(const pd_engine *k, batch b, const uint16_t *counts, const uint8_t *right) {
    const int column = b.rules.width - 1;
    uint16_t by_column[PD_MAX_WIDTH * PD_BLOCK] = {0};
    b.count = PD_BLOCK;
    const pd_batch block = packed(k, &b, b.cells, 0, 0);
    memcpy(by_column + column * PD_BLOCK, counts, PD_BLOCK * sizeof *counts);
    k->drop_garbage(block, by_column);
    CHECK(SAME(unpacked(block), right, b.count * b.size));
    for (size_t i = 0; pd_fits(&b.rules) && i < b.count; i++) {
        puyodice_field field = field_of(b, b.cells + i * b.size);
        const puyodice_field final = field_of(b, right + i * b.size);
        for (int n = 0; n < counts[i]; n++) k->field_drop(&b.rules, &field, column, PD_GARBAGE);
        CHECK(SAME(&field, &final, 1));
    }
}

static void replay_moves(void) {
    const batch b = read_batch();
    const size_t actions = b.count * 4 * b.rules.width;
    const pd_pairs pairs = {read_bytes(2 * b.count), 2};
    const uint8_t *right_masks = read_bytes(actions), *moves = read_bytes(b.count);
    const outcomes right = read_outcomes(b.count, b.size);
    const uint8_t *right_dead = read_bytes(b.count), *right_refused = read_bytes(b.count);
    const uint16_t *counts = read_words(PD_BLOCK);
    const uint8_t *right_dropped = read_bytes(PD_BLOCK * b.size);
    EACH_KERNEL(k) {
        const pd_batch boards = packed(k, &b, b.cells, 0, 0);
        outcomes got = blank_outcomes(b.count, b.size);
        uint8_t *masks = space(actions), *refused = space(b.count);
        k->legal(boards, pairs, masks);
        CHECK(SAME(masks, right_masks, actions));
        CHECK(k->step(boards, pairs, moves, boards.boards, got, refused));
        got.finals = unpacked(boards);
        compare(got, right, b.count, b.size);
        CHECK(SAME(got.dead, right_dead, b.count) && SAME(refused, right_refused, b.count));
        replay_drops(k, b, counts, right_dropped);
    }
}

static void replay_triggers(void) {
    const batch b = read_batch();
    const int most = number();
    const int32_t *right = read_ints(5 * b.count);
    EACH_KERNEL(k) {
        int64_t *ranks = space(b.count * sizeof *ranks);
        const pd_trials trials = {most, 1, 0, pd_trial_count(&b.rules, most)};
        k->triggers(packed(k, &b, b.cells, 0, 0), trials, ranks);
        for (size_t i = 0; i < b.count; i++) {
            const puyodice_trigger t = pd_trigger_of_rank(ranks[i]);
            const int32_t got[5] = {t.chains, (int32_t)t.score, t.column, t.color, t.added};
            CHECK(SAME(got, right + 5 * i, 5));
        }
    }
}

static void replay_pairs(void) {
    const int seed = number(), colors = number();
    uint8_t pairs[PD_DEALT];
    pd_game_pairs(seed, colors, pairs);
    CHECK(SAME(pairs, read_bytes(PD_DEALT), PD_DEALT));
}

static puyodice_die *read_dice(size_t count) {
    puyodice_die *dice = space(count * sizeof *dice);
    for (size_t i = 0; i < count; i++) {
        dice[i].row = number();
        dice[i].column = number();
        memcpy(dice[i].faces, read_bytes(6), 6);
    }
    return dice;
}

static void replay_games(void) {
    const int count = number(), rows = number(), columns = number(), length = number();
    const size_t size = rows * columns, total = count * length;
    const uint8_t *first_grids = read_bytes(count * size);
    const puyodice_die *first_dice = read_dice(count);
    const uint8_t *moves = read_bytes(total);
    const uint8_t *right_tops = read_bytes(total), *right_rolled = read_bytes(total);
    const puyodice_die *right_dice = read_dice(count);
    const uint8_t *right_grids = read_bytes(count * size);
    EACH_BACKEND {
        const pd_roller *k = pd_roller_for(backend, NULL);
        if (!k->roll) continue;
        uint8_t *grids = copy_of(first_grids, count * size);
        uint8_t *tops = space(total), *rolled = space(total);
        puyodice_die *dice = copy_of(first_dice, count * sizeof *dice);
        for (size_t i = 0; i < (size_t)count; i += k->games_at_once)
            CHECK(k->roll(&(pd_maps){grids + i * size, rows, columns, NULL, 0}, dice + i,
                          moves + i * length, length, tops + i * length, rolled + i * length) == 0);
        CHECK(SAME(tops, right_tops, total) && SAME(rolled, right_rolled, total));
        CHECK(SAME(dice, right_dice, count) && SAME(grids, right_grids, count * size));
    }
}

int main(void) {
    backend_count = pd_runnable_backends(backends);
    do {
        switch (number()) {
        case BOARDS: replay_boards(); break;
        case CHILDREN: replay_children(); break;
        case MOVES: replay_moves(); break;
        case TRIGGERS: replay_triggers(); break;
        case PAIRS: replay_pairs(); break;
        case GAMES: replay_games(); break;
        default: abort();
        }
    } while (ungetc(getchar(), stdin) != EOF);
    EACH_BACKEND puts(pd_backend_name(backend));
    return 0;
}
