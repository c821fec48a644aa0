#include "search.h"

#include <stdlib.h>

#include "arena.h"

enum { MAX_BATCH = 128, LEVEL_BYTES = 1 << 17, RECENT_BYTES = 1 << 18, WORK_OF_A_RUN = 2000000 };

/* A batch of nodes of one depth, and how far the search has come through their children. */
typedef struct pd_level {
    pd_expansion nodes;
    size_t parent, move;
    double begin, span; /* The part of the search that these nodes stand for. */
    uint8_t origin[MAX_BATCH], action[MAX_BATCH]; /* From the level above. */
    uint8_t has_solution[MAX_BATCH];
    uint32_t hash[MAX_BATCH];
} level;

void pd_add_turn(pd_puzzle *puzzle, int pivot, int child) {
    pd_turn *const turn = &puzzle->turns[puzzle->pairs++];
    pd_counts *const so_far = &turn[1].earlier;
    const int width = puzzle->rules.width;
    turn->pivot = pivot, turn->child = child, turn->is_first = puzzle->pairs == 1;
    for (int action = 0; action < 4 * width; action++) {
        const int beside = pd_child_column(action);
        if (pd_is_distinct(action, pivot, child) && beside >= 0 && beside < width)
            turn->actions[turn->moves++] = (uint8_t)action;
    }
    *so_far = turn->earlier;
    so_far->of[pivot]++, so_far->of[child]++;
    for (int column = 0; column < width; column++) so_far->of[0] += turn->garbage[column];
}

static pd_counts brought_by(const pd_puzzle *puzzle, int first, int end) {
    pd_counts counts = puzzle->turns[end].earlier;
    for (int kind = 0; kind <= PD_MAX_COLORS; kind++)
        counts.of[kind] -= puzzle->turns[first].earlier.of[kind];
    return counts;
}

int pd_root_is_feasible(const pd_puzzle *puzzle, int longest, uint8_t *cells) {
    const int total = puzzle->solver->read_node(&puzzle->rules, puzzle->root, cells);
    const pd_counts present = pd_count_kinds(&puzzle->rules, cells);
    const pd_counts *const to_come = &puzzle->turns[longest].earlier;
    return pd_is_feasible(&puzzle->rules, &puzzle->goal, total, &present, to_come);
}

/* Expanding nodes */

static size_t batch_size(const pd_puzzle *puzzle) {
    const size_t fitting = LEVEL_BYTES / (4 * (size_t)puzzle->rules.width * puzzle->node_size);
    return fitting ? pd_least(fitting, MAX_BATCH) : 1;
}

static size_t in_whole_blocks(const pd_puzzle *puzzle, size_t count) {
    const size_t block = puzzle->solver->block;
    return (count + block - 1) / block * block;
}

static void lay_out(pd_expansion *nodes, pd_arena *arena, const pd_puzzle *puzzle, int depth,
                    int longest, size_t count, int keeps_children) {
    const size_t parents = in_whole_blocks(puzzle, count);
    const size_t children = parents * puzzle->turns[depth].moves;
    PD_TAKE(arena, nodes->parents, parents * puzzle->node_size);
    PD_TAKE(arena, nodes->verdicts, children);
    nodes->children = keeps_children ? pd_take(arena, children * puzzle->node_size) : NULL;
    nodes->to_come = brought_by(puzzle, depth + 1, longest);
    nodes->stamp = 0;
}

static size_t expand(const pd_puzzle *puzzle, int depth, pd_expansion *nodes) {
    const size_t size = puzzle->node_size;
    nodes->stride = in_whole_blocks(puzzle, nodes->count), nodes->wins = 0;
    memset(nodes->parents + nodes->count * size, 0, (nodes->stride - nodes->count) * size);
    return puzzle->solver->expand(&puzzle->rules, &puzzle->goal, &puzzle->turns[depth], nodes);
}

int pd_expand_layer(const pd_puzzle *puzzle, int depth, int longest, const uint8_t *nodes,
                    size_t count, pd_layer *out) {
    const pd_turn *const turn = &puzzle->turns[depth];
    const size_t size = puzzle->node_size, batch = pd_least(batch_size(puzzle), count);
    pd_arena measured = {NULL, 0};
    pd_expansion some;
    lay_out(&some, &measured, puzzle, depth, longest, batch, 1);
    pd_arena arena = {malloc(measured.used + 1), 0};
    if (!arena.space) return 0;
    lay_out(&some, &arena, puzzle, depth, longest, batch, 1);
    out->made = 0, out->first_win = -1;
    for (size_t first = 0; first < count; first += batch) {
        some.count = pd_least(batch, count - first);
        memcpy(some.parents, nodes + first * size, some.count * size);
        expand(puzzle, depth, &some);
        for (size_t i = 0; i < some.count; i++)
            for (size_t move = 0, at = i; move < turn->moves; move++, at += some.stride) {
                const uint32_t origin = pd_origin(first + i, turn->actions[move]);
                if (some.verdicts[at] == PD_WON && out->first_win < 0) out->first_win = origin;
                if (some.verdicts[at] != PD_OPEN) continue;
                copy_node(out->nodes + out->made * size, some.children + at * size, size);
                out->origins[out->made++] = origin;
            }
    }
    free(arena.space);
    return 1;
}

/* Depth first */

/* NULL where nodes of this depth are not merged. */
static const pd_table *table_for(const pd_search *search, int depth) {
    const pd_table *table = depth + 1 == search->longest ? &search->recent : &search->puzzle->table;
    return depth && depth >= search->prefix_length && table->buckets ? table : NULL;
}

/* Enters the next level, whose nodes are in place. */
static void descend(pd_search *search) {
    level *const here = &search->levels[++search->depth];
    search->work += expand(search->puzzle, search->depth, &here->nodes);
    search->nodes += here->nodes.count;
    memset(here->has_solution, 0, here->nodes.count);
    here->parent = here->nodes.wins || here->nodes.children ? 0 : here->nodes.count;
    here->move = 0;
}

static void ascend(pd_search *search) {
    const level *const here = &search->levels[search->depth];
    const pd_table *const table = table_for(search, search->depth--);
    for (size_t i = 0; table && i < here->nodes.count; i++) {
        if (here->has_solution[i]) continue;
        store(table, here->nodes.parents + i * table->node_size, here->hash[i]);
        search->stored += table != &search->recent;
    }
}

size_t pd_start_search(pd_search *search, uint8_t *space) {
    const pd_puzzle *const puzzle = search->puzzle;
    const size_t size = puzzle->node_size;
    const int longest = search->longest;
    const int merges = puzzle->table.buckets && longest - search->prefix_length > 3;
    const pd_table recent = {NULL, merges ? RECENT_BYTES / (2 * size) : 0, size, NULL, NULL, NULL};
    pd_arena arena = {space, 0};
    size_t count = 1;
    search->recent = recent;
    PD_TAKE(&arena, search->recent.nodes, 2 * recent.buckets * size);
    PD_TAKE(&arena, search->levels, (size_t)longest + 1);
    if (space) memset(space, 0, arena.used);
    for (int depth = 0; depth < longest; depth++) {
        pd_expansion unused, *const nodes = space ? &search->levels[depth].nodes : &unused;
        lay_out(nodes, &arena, puzzle, depth, longest, count, depth + 1 < longest);
        nodes->stamp = (unsigned)(longest << 8 | (depth + 1));
        if (depth >= search->prefix_length)
            count = pd_least(batch_size(puzzle), count * puzzle->turns[depth].moves);
    }
    if (!space) return arena.used;
    memcpy(search->levels->nodes.parents, puzzle->root, size);
    search->levels->nodes.count = 1, search->levels->span = 1, search->depth = -1;
    descend(search);
    return arena.used;
}

double pd_share_done(const pd_search *search) {
    if (search->depth < 0) return 1;
    const level *const here = &search->levels[search->depth];
    const double moves = (double)search->puzzle->turns[search->depth].moves;
    const double parents = (double)here->parent + (double)here->move / moves;
    return here->begin + here->span * parents / (double)here->nodes.count;
}

/* Copies open children to the next level, until that has `batch`. Stops short of a solution, which
 * keeps solutions in order, and returns whether it did. */
static int gather(pd_search *search, size_t batch) {
    const int depth = search->depth;
    const int only = depth < search->prefix_length ? search->prefix[depth] : -1;
    const pd_turn *const turn = &search->puzzle->turns[depth];
    const size_t size = search->puzzle->node_size;
    level *const here = &search->levels[depth], *const below = here + 1;
    const pd_expansion from = here->nodes;
    for (; here->parent < from.count; here->parent++, here->move = 0)
        for (size_t move = here->move; move < turn->moves; move++) {
            const size_t at = move * from.stride + here->parent, count = below->nodes.count;
            if (only >= 0 && turn->actions[move] != only) continue;
            here->move = move;
            if (from.verdicts[at] == PD_WON && depth + 1 >= search->shortest) return 1;
            if (from.verdicts[at] != PD_OPEN) continue;
            if (count == batch) return 0;
            copy_node(below->nodes.parents + count * size, from.children + at * size, size);
            below->origin[count] = (uint8_t)here->parent;
            below->action[count] = turn->actions[move];
            below->nodes.count++;
        }
    return 0;
}

/* Takes what the table knows out of the next level, from its node `first` on. */
static void drop_transpositions(pd_search *search, size_t first) {
    const pd_table *const table = table_for(search, search->depth + 1);
    level *const below = &search->levels[search->depth + 1];
    const size_t size = search->puzzle->node_size, count = below->nodes.count;
    uint8_t *const nodes = below->nodes.parents;
    size_t kept = first;
    if (!table) return;
    for (size_t i = first; i < count; i++)
        prefetch_bucket(table, below->hash[i] = hash_node(nodes + i * size, size));
    for (size_t i = first; i < count; i++) {
        if (probe(table, nodes + i * size, below->hash[i])) continue;
        if (kept < i) copy_node(nodes + kept * size, nodes + i * size, size);
        below->origin[kept] = below->origin[i], below->action[kept] = below->action[i];
        below->hash[kept++] = below->hash[i];
    }
    below->nodes.count = kept;
}

/* Reports the solution that `gather` stopped at, and passes it. */
static int take_solution(pd_search *search, uint8_t *path, const uint8_t **last_parent) {
    level *const here = &search->levels[search->depth];
    size_t node = here->parent;
    *last_parent = here->nodes.parents + node * search->puzzle->node_size;
    path[search->depth] = search->puzzle->turns[search->depth].actions[here->move++];
    for (int depth = search->depth; depth > 0; depth--) {
        search->levels[depth].has_solution[node] = 1;
        path[depth - 1] = search->levels[depth].action[node];
        node = search->levels[depth].origin[node];
    }
    search->work += 10 * pd_cells(&search->puzzle->rules); /* The caller plays the last move. */
    return search->depth + 1;
}

int pd_next_solution(pd_search *search, uint8_t *path, const uint8_t **last_parent) {
    const size_t batch = batch_size(search->puzzle);
    while (search->depth >= 0 && search->work < WORK_OF_A_RUN) {
        level *const here = &search->levels[search->depth], *const below = here + 1;
        int found = 0;
        below->nodes.count = 0, below->begin = pd_share_done(search);
        while (!found && here->parent < here->nodes.count && 8 * below->nodes.count <= 7 * batch) {
            const size_t first = below->nodes.count;
            found = gather(search, batch);
            drop_transpositions(search, first);
        }
        below->span = pd_share_done(search) - below->begin;
        if (below->nodes.count) descend(search);
        else if (found) return take_solution(search, path, last_parent);
        else ascend(search);
    }
    return 0;
}
