/* The bookkeeping of the beam search. Nothing here depends on the back end. */
#include "beam.h"

#include <string.h>

#include "choosing.h"

enum { SLOTS = PD_PLACEMENTS * PD_BLOCK, POPPING_BLOCKS = 8 };

static size_t blocks_of(size_t boards) { return (boards + PD_BLOCK - 1) / PD_BLOCK; }
static size_t parent_of(uint32_t slot) { return slot / SLOTS * PD_BLOCK + slot % PD_BLOCK; }
static int placement_of(uint32_t slot) { return (int)(slot % SLOTS / PD_BLOCK); }

static uint32_t origin_of(uint32_t slot) {
    return (uint32_t)parent_of(slot) * PD_ORIGIN_RADIX + (uint32_t)placement_of(slot);
}

static void *take(uint8_t *space, size_t *used, size_t bytes) {
    void *start = space ? space + *used : NULL;
    *used += (bytes + 63) / 64 * 64;
    return start;
}

size_t pd_beam_lay_out(pd_beam *beam, size_t width, size_t list_room, uint8_t *space) {
    const size_t kept = blocks_of(width) * PD_BLOCK, listed = blocks_of(list_room) * PD_BLOCK;
    size_t used = 0;
#define TAKE(array, count) beam->array = take(space, &used, (count) * sizeof *beam->array)
    TAKE(boards, kept / PD_BLOCK), TAKE(hashes, kept), TAKE(origins, kept), TAKE(openings, kept);
    TAKE(inherited, kept), TAKE(aims, kept), TAKE(glances, kept * PD_PLACEMENTS);
    TAKE(listed_boards, listed / PD_BLOCK), TAKE(slots, listed), TAKE(listed_openings, listed);
    TAKE(triggers, listed), TAKE(picks, listed + 1), TAKE(values, listed);
    TAKE(seen, (size_t)1 << table_bits(list_room));
#undef TAKE
    beam->width = width, beam->list_room = list_room;
    return used;
}

/* Boards */

PD_INLINE void copy_board(pd_block *to, size_t at, const pd_block *from, size_t board) {
    to += at / PD_BLOCK, from += board / PD_BLOCK;
    PD_UNROLL for (int c = 0; c < PD_WIDTH; c++)
        PD_UNROLL for (int p = 0; p < PD_PLANES; p++)
            to->lanes[c][p][at % PD_BLOCK] = from->lanes[c][p][board % PD_BLOCK];
}

/* Fills the lanes after the last board with one value of every plane. */
static void fill_up(pd_block *blocks, size_t count, uint16_t rows) {
    for (int c = 0; c < PD_WIDTH; c++)
        for (int p = 0; p < PD_PLANES; p++)
            for (size_t at = count; at % PD_BLOCK; at++)
                blocks[at / PD_BLOCK].lanes[c][p][at % PD_BLOCK] = rows;
}

PD_INLINE unsigned all_rows(const pd_beam *beam) { return (1u << beam->outlook.rules.height) - 1; }

/* The lowest free cell of a column, as a bit. */
PD_INLINE unsigned top_of(const pd_block *blocks, size_t board, int column) {
    const uint16_t(*planes)[PD_BLOCK] = blocks[board / PD_BLOCK].lanes[column];
    const size_t lane = board % PD_BLOCK;
    return (unsigned)(planes[0][lane] | planes[1][lane] | planes[2][lane]) + 1;
}

typedef struct {
    pd_drops drops;
    unsigned cells[2]; /* None for a puyo that is discarded. */
} landing;

PD_INLINE landing landing_of(const pd_beam *beam, uint32_t slot) {
    landing l = {pd_drops_for(placement_of(slot), beam->pivot, beam->child), {0, 0}};
    const int *columns = l.drops.columns;
    l.cells[0] = top_of(beam->boards, parent_of(slot), columns[0]) & all_rows(beam);
    l.cells[1] = top_of(beam->boards, parent_of(slot), columns[1]) << (columns[0] == columns[1]) &
                 all_rows(beam);
    return l;
}

/* The children in these slots, before anything pops. */
static void make_children(const pd_beam *beam, const uint32_t *slots, size_t count, pd_block *to) {
    for (size_t at = 0; at < count; at++) {
        const landing l = landing_of(beam, slots[at]);
        copy_board(to, at, beam->boards, parent_of(slots[at]));
        PD_UNROLL for (int i = 0; i < 2; i++)
            PD_UNROLL for (int p = 0; p < PD_PLANES; p++)
                to[at / PD_BLOCK].lanes[l.drops.columns[i]][p][at % PD_BLOCK] |=
                    (uint16_t)(l.cells[i] * (unsigned)(l.drops.colors[i] >> p & 1));
    }
    fill_up(to, count, 0);
}

/* The hash is a sum over the planes, so a child's follows from its parent's. */
static uint64_t hash_of(const pd_beam *beam, const pd_block *blocks, size_t board) {
    uint64_t hash = 0;
    PD_UNROLL for (int c = 0; c < PD_WIDTH; c++)
        PD_UNROLL for (int p = 0; p < PD_PLANES; p++)
            hash += blocks[board / PD_BLOCK].lanes[c][p][board % PD_BLOCK] *
                    beam->multipliers[c][1 << p];
    return hash;
}

static uint64_t hash_of_child(const pd_beam *beam, uint32_t slot) {
    const landing l = landing_of(beam, slot);
    return beam->hashes[parent_of(slot)] +
           l.cells[0] * beam->multipliers[l.drops.columns[0]][l.drops.colors[0]] +
           l.cells[1] * beam->multipliers[l.drops.columns[1]][l.drops.colors[1]];
}

static void draw_multipliers(pd_beam *beam) {
    uint64_t state = 1;
    for (int c = 0; c < PD_WIDTH; c++) {
        uint64_t *of_code = beam->multipliers[c];
        for (int code = 1; code <= PD_GARBAGE; code++) {
            const int lower = code & (code - 1);
            state = (state ^ state >> 29) * UINT64_C(0xBF58476D1CE4E5B9) + 1;
            of_code[code] = lower ? of_code[lower] + of_code[code - lower] : state | 1;
        }
    }
}

/* The steps */

#define EACH_OPENING(rest, openings) for (uint32_t rest = openings; rest; rest &= rest - 1)

PD_INLINE uint32_t openings_of(const pd_beam *beam, uint32_t slot) {
    return beam->depth ? beam->openings[parent_of(slot)] : 1u << placement_of(slot);
}

static void close_layer(pd_beam *beam, size_t leader) {
    fill_up(beam->boards, beam->count, (uint16_t)all_rows(beam)); /* Dead, and so childless. */
    for (size_t at = beam->count; at % PD_BLOCK; at++) beam->inherited[at] = PD_PLAIN_BOARD;
    beam->leading_puyos = 0;
    for (int c = 0; c < PD_WIDTH; c++)
        for (unsigned top = top_of(beam->boards, leader, c); top > 1; top >>= 1)
            beam->leading_puyos++;
}

int pd_beam_start(pd_beam *beam, const uint8_t *cells) {
    const puyodice_rules *rules = &beam->outlook.rules;
    const int code = beam->kernel->pack(rules, cells, 1, 0, beam->boards);
    draw_multipliers(beam);
    beam->outlook.has_garbage =
        memchr(cells, PUYODICE_GARBAGE, (size_t)(rules->width * rules->height)) != NULL;
    beam->count = !code, beam->listed = 0;
    beam->depth = beam->leading_chain = 0;
    beam->hashes[0] = hash_of(beam, beam->boards, 0);
    beam->inherited[0] = PD_PLAIN_BOARD, beam->aims[0] = 0;
    close_layer(beam, 0);
    return code;
}

static void score_children(const pd_beam *beam, const uint32_t *slots, size_t count,
                           pd_fired *fired) {
    const puyodice_rules *rules = &beam->outlook.rules;
    const int size = rules->width * rules->height;
    const int deadly = rules->hidden * rules->width + pd_spawn_column(rules);
    PD_ALIGNED pd_block children;
    uint8_t finals[PD_BLOCK * PD_PADDED_BOARD];
    uint16_t chains[PD_BLOCK];
    int64_t scores[PD_BLOCK];
    make_children(beam, slots, count, &children);
    beam->kernel->simulate(rules, &children, count, chains, scores, finals);
    for (size_t i = 0; i < count; i++) {
        const uint32_t score = (uint32_t)scores[i];
        if (finals[i * (size_t)size + (size_t)deadly]) continue;
        if (chains[i] > fired->chain || (chains[i] == fired->chain && score > fired->score))
            fired->chain = chains[i], fired->score = score, fired->origin = origin_of(slots[i]);
        EACH_OPENING(rest, openings_of(beam, slots[i])) {
            uint32_t *best = fired->by_opening + pd_lowest_bit(rest);
            *best = score > *best ? score : *best;
        }
    }
}

/* Counting steps is much cheaper than scoring them, so only the longer chains are scored. */
static void fire_children(pd_beam *beam, uint32_t *slots, size_t count, pd_fired *fired) {
    PD_ALIGNED pd_block children[POPPING_BLOCKS];
    uint16_t chains[POPPING_BLOCKS * PD_BLOCK];
    size_t scored = 0;
    make_children(beam, slots, count, children);
    beam->kernel->chains(&beam->outlook.rules, children, count, chains, NULL);
    for (size_t i = 0; i < count; i++) {
        uint16_t *value = beam->glances + slots[i];
        *value = (uint16_t)((*value + chains[i] * beam->outlook.weights[PD_BURN]) | 1);
        slots[scored] = slots[i];
        scored += chains[i] >= beam->shortest_scored;
    }
    for (size_t first = 0; first < scored; first += PD_BLOCK)
        score_children(beam, slots + first, least(scored - first, PD_BLOCK), fired);
}

void pd_beam_expand(pd_beam *beam, size_t first_block, size_t blocks, pd_fired *fired) {
    uint32_t popping[POPPING_BLOCKS * PD_BLOCK];
    size_t count = 0;
    memset(fired, 0, sizeof *fired);
    for (size_t block = first_block; block < first_block + blocks; block++) {
        beam->appraiser->glance(&beam->outlook, beam->boards + block,
                                beam->inherited + block * PD_BLOCK, beam->aims + block * PD_BLOCK,
                                beam->pivot, beam->child,
                                (uint16_t(*)[PD_BLOCK])(beam->glances + block * SLOTS));
        for (size_t slot = block * SLOTS; slot < (block + 1) * SLOTS; slot++) {
            popping[count] = (uint32_t)slot;
            count += beam->glances[slot] & 1;
            if (count == POPPING_BLOCKS * PD_BLOCK)
                fire_children(beam, popping, count, fired), count = 0;
        }
    }
    if (count) fire_children(beam, popping, count, fired);
}

void pd_beam_shortlist(pd_beam *beam) {
    const size_t picked =
        pick_highest(beam->glances, blocks_of(beam->count) * SLOTS, beam->list_room, beam->picks);
    const int bits = forget_hashes(beam->seen, picked);
    size_t listed = 0;
    /* Those that pop go last, so that few vectors have a chain to finish. */
    for (int pops = 0; pops < 2; pops++)
        for (size_t i = 0; i < picked; i++) {
            const uint32_t slot = beam->picks[i];
            if ((beam->glances[slot] & 1) != pops) continue;
            const size_t at = first_seen(beam->seen, bits, hash_of_child(beam, slot), listed);
            if (at == listed) beam->slots[at] = slot, beam->listed_openings[listed++] = 0;
            beam->listed_openings[at] |= openings_of(beam, slot);
        }
    beam->listed = listed;
}

static int worth_of_trigger(const pd_beam *beam, uint32_t trigger) {
    return trigger ? (int)(trigger >> 16) - PD_PLAIN_TRIGGER : beam->outlook.weights[PD_NO_TRIGGER];
}

void pd_beam_appraise(pd_beam *beam, size_t first_block, size_t blocks) {
    enum { AT_ONCE = 1024 };
    const size_t end = least(beam->listed, (first_block + blocks) * PD_BLOCK);
    for (size_t first = first_block * PD_BLOCK; first < end; first += AT_ONCE) {
        const size_t count = least(end - first, AT_ONCE);
        pd_block *boards = beam->listed_boards + first / PD_BLOCK;
        uint16_t *values = beam->values + first;
        uint32_t *triggers = beam->triggers + first;
        make_children(beam, beam->slots + first, count, boards);
        beam->appraiser->appraise(&beam->outlook, boards, blocks_of(count), values, triggers);
        for (size_t i = 0; i < count; i++)
            if (values[i]) values[i] = (uint16_t)(values[i] + worth_of_trigger(beam, triggers[i]));
    }
}

/* Left alone, the beam soon holds the lines of one first move, and says nothing of the others. */
static void lift_laggards(pd_beam *beam, int *lifts) {
    uint16_t *const best = beam->best_by_opening, highest = 0;
    memset(best, 0, sizeof beam->best_by_opening);
    for (size_t i = 0; i < beam->listed; i++)
        EACH_OPENING(rest, beam->listed_openings[i]) {
            uint16_t *of_opening = best + pd_lowest_bit(rest);
            *of_opening = beam->values[i] > *of_opening ? beam->values[i] : *of_opening;
        }
    for (int i = 0; i < PD_PLACEMENTS; i++) highest = best[i] > highest ? best[i] : highest;
    for (int i = 0; i < PD_PLACEMENTS; i++) lifts[i] = (highest - best[i]) * beam->fairness / 256;
    for (size_t i = 0; beam->fairness && i < beam->listed; i++) {
        uint16_t *value = beam->values + i;
        if (*value) *value = (uint16_t)(*value + lifts[pd_lowest_bit(beam->listed_openings[i])]);
    }
}

void pd_beam_select(pd_beam *beam) {
    int lifts[PD_PLACEMENTS];
    lift_laggards(beam, lifts);
    const size_t picked = pick_highest(beam->values, beam->listed, beam->width, beam->picks);
    const int bits = forget_hashes(beam->seen, picked);
    size_t count = 0, leader = 0;
    uint16_t highest = 0;
    /* Boards that popped may have become equal. */
    for (size_t i = 0; i < picked; i++) {
        const size_t pick = beam->picks[i];
        const uint64_t hash = hash_of(beam, beam->listed_boards, pick);
        const size_t at = first_seen(beam->seen, bits, hash, count);
        if (at == count) {
            const uint32_t trigger = beam->triggers[pick];
            const int share = beam->outlook.weights[PD_INHERITED];
            const int inherited = worth_of_trigger(beam, trigger) * share / 256 +
                                  lifts[pd_lowest_bit(beam->listed_openings[pick])];
            copy_board(beam->boards, at, beam->listed_boards, pick);
            beam->hashes[at] = hash;
            beam->origins[at] = origin_of(beam->slots[pick]);
            beam->openings[at] = 0;
            beam->inherited[at] = (uint16_t)(PD_PLAIN_BOARD + inherited);
            beam->aims[at] = (uint16_t)(trigger ? 1u << (trigger & 7) : 0);
            if (beam->values[pick] > highest) {
                highest = beam->values[pick], leader = at;
                beam->leading_chain = (int)(trigger >> 3 & 31);
            }
            count++;
        }
        beam->openings[at] |= beam->listed_openings[pick];
    }
    beam->count = count, beam->leader = (uint32_t)leader, beam->depth++;
    close_layer(beam, leader);
}
