/* Limits, actions and trials: what every back end must mean by the same numbers. */
#pragma once
#include "platform.h"
#include "puyodice.h"

/* Of any rules. */
enum { PD_MAX_WIDTH = 32, PD_MAX_HEIGHT = 256, PD_MAX_COLORS = 16 };
enum { PD_MAX_CELLS = PD_MAX_WIDTH * PD_MAX_HEIGHT, PD_MAX_ACTIONS = 4 * PD_MAX_WIDTH };

/* Of those that fit the kernel. */
enum { PD_WIDTH = 6, PD_HEIGHT = 13, PD_COLORS = 5, PD_POP = 4, PD_ACTIONS = 4 * PD_WIDTH };

/* The members of puyodice_rules, and whether there are hard puyos, which need garbage. */
typedef struct {
    int32_t width, height, colors, pop, hidden, garbage, clear_hidden_garbage, hard;
} pd_rules;

enum { PD_HARD_CELL = 254 };

PD_INLINE int pd_valid(const pd_rules *rules) {
    return rules->width >= 1 && rules->width <= PD_MAX_WIDTH && rules->hidden >= 0 &&
           rules->hidden < rules->height && rules->height <= PD_MAX_HEIGHT && rules->colors >= 1 &&
           rules->colors <= PD_MAX_COLORS && rules->pop >= 1;
}

PD_INLINE int pd_fits(const pd_rules *rules) {
    return rules->width <= PD_WIDTH && rules->height <= PD_HEIGHT && rules->colors <= PD_COLORS &&
           rules->pop == PD_POP && !rules->hard;
}

PD_INLINE int pd_valid_pair(const pd_rules *rules, int pivot, int child) {
    return pivot >= 1 && pivot <= rules->colors && child >= 1 && child <= rules->colors;
}

PD_INLINE size_t pd_cells(const pd_rules *rules) {
    return (size_t)(rules->width * rules->height);
}

/* Where a row, counted from the floor, is among a board's cells. Negative above the board. */
PD_INLINE int pd_cell_at(const pd_rules *rules, int column, int row) {
    return (rules->height - 1 - row) * rules->width + column;
}

PD_INLINE int pd_spawn_column(const pd_rules *rules) { return (rules->width - 1) / 2; }

/* A board is dead when the top visible cell of that column is filled. */
PD_INLINE int pd_death_row(const pd_rules *rules) {
    return rules->height - rules->hidden - 1;
}

PD_INLINE int pd_death_cell(const pd_rules *rules) {
    return pd_cell_at(rules, pd_spawn_column(rules), pd_death_row(rules));
}

/* An action is 4 * the pivot's column + one of these. */
enum { PD_CHILD_ABOVE, PD_CHILD_RIGHT, PD_CHILD_BELOW, PD_CHILD_LEFT, PD_NO_ACTION = 0xFF };

PD_INLINE int pd_child_column(int action) {
    return action / 4 + (action % 4 == PD_CHILD_RIGHT) - (action % 4 == PD_CHILD_LEFT);
}

/* Turning a pair of one colour over gives nothing new. */
PD_INLINE int pd_is_distinct(int action, int pivot, int child) {
    return pivot != child || action % 4 < PD_CHILD_BELOW;
}

/* In a search, a child is known by its origin: its parent's number, and its action. */
PD_INLINE uint32_t pd_origin(size_t parent, int action) {
    return (uint32_t)parent * PD_MAX_ACTIONS + (uint32_t)action;
}

/* The two puyos of a pair, in the order in which they land. */
typedef struct {
    int columns[2], colors[2];
} pd_drops;

PD_INLINE pd_drops pd_drops_for(int action, int pivot, int child) {
    const int child_first = action % 4 == PD_CHILD_BELOW;
    const pd_drops drops = {{action / 4, pd_child_column(action)},
                            {child_first ? child : pivot, child_first ? pivot : child}};
    return drops;
}

/* A trial adds 1 to `most` puyos of one colour to one column, if they fit. Trials are numbered from
 * 1 by column, colour and count; trial 0 adds nothing. Those from `first` to `end - 1` are made.
 * `by_pairs` allows only what a pair can finish: the column is in reach before the last two puyos
 * come, and nothing has popped by then. Without it, scores are not wanted and stay 0. */
typedef struct {
    int most, by_pairs;
    size_t first, end;
} pd_trials;

PD_INLINE size_t pd_trial_count(const pd_rules *rules, int most) {
    return 1 + (size_t)(rules->width * rules->colors * most);
}

/* The better trigger has the higher rank: more chains, then more points, then fewer puyos added,
 * the column further left, and the lower colour. */
PD_INLINE int64_t pd_trigger_rank(puyodice_trigger trigger) {
    const int cost = trigger.added << 10 | trigger.column << 5 | trigger.color;
    if (!trigger.chains) return 0;
    /* A field of noise may have any score. */
    return (int64_t)trigger.chains << 48 | (trigger.score & 0xFFFFFFF) << 20 | (0xFFFFF - cost);
}

PD_INLINE puyodice_trigger pd_trigger_of_rank(int64_t rank) {
    const int cost = 0xFFFFF - (int)(rank & 0xFFFFF);
    const puyodice_trigger none = {0, 0, 0, -1, 0};
    const puyodice_trigger found = {rank >> 20 & 0xFFFFFFF, (uint16_t)(rank >> 48),
                                    (uint16_t)(cost >> 10), (int8_t)(cost >> 5 & 31),
                                    (uint8_t)(cost & 31)};
    return rank ? found : none;
}
