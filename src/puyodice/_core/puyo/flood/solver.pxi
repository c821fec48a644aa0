# The operations of pd_solver. A node is its cells, the total, and at its end the stamp.

cdef enum:
    WORK_OF_A_CELL = 10


cdef size_t node_size(Rules rules) noexcept nogil:
    return (pd_cells(rules) + sizeof(int) + 2 + 7) // 8 * 8


cdef void make_node(Rules rules, const uint8_t *cells, int total, uint8_t *node) noexcept nogil:
    memset(node, 0, node_size(rules))
    memcpy(node, cells, pd_cells(rules))
    memcpy(node + pd_cells(rules), &total, sizeof(total))


cdef int read_node(Rules rules, const uint8_t *node, uint8_t *cells) noexcept nogil:
    cdef int total
    memcpy(cells, node, pd_cells(rules))
    memcpy(&total, node + pd_cells(rules), sizeof(total))
    return total


cdef inline bint reaches(const pd_goal *goal, int value) noexcept nogil:
    return value == goal.count if goal.exact else value >= goal.count


cdef inline bint step_meets(
    const pd_goal *goal, const Flood *flood, const uint8_t *before, int *total
) noexcept nogil:
    """Adds the last step to a running total, or says whether it meets a measure of one step."""
    cdef int group, color, size, begin = 0, groups = 0, puyos = 0
    cdef unsigned colors = 0
    cdef bint sized = False
    for group in range(flood.groups):
        color, size = before[flood.popped[begin]], flood.group_ends[group] - begin
        begin += size
        colors |= 1u << color
        if pd_includes(goal.counted, color):
            groups += 1
            puyos += size
            sized |= reaches(goal, size)
    if goal.counted.garbage:
        puyos += flood.removed - begin

    if goal.measure == PD_COLORS_IN_STEP:
        return reaches(goal, <int>pd_count_bits(colors))
    if goal.measure == PD_PUYOS_IN_STEP:
        return reaches(goal, puyos)
    if goal.measure == PD_GROUPS_IN_STEP:
        return reaches(goal, groups)
    if goal.measure == PD_COLORS_IN_TOTAL:
        total[0] |= <int>colors
    elif goal.measure == PD_PUYOS_IN_TOTAL:
        total[0] += puyos
    return sized and goal.measure == PD_GROUP_SIZE


cdef bint resolve_for_goal(
    const pd_goal *goal, Flood *flood, uint8_t *cells, int *total
) noexcept nogil:
    """Runs the chain on `cells`, in place. Returns whether that meets the goal."""
    cdef uint8_t before[PADDED_CELLS]
    cdef bint met = False
    cdef int kind
    load(flood, cells, False)
    while True:
        memcpy(before, flood.cells, (flood.rules.width + 1) * flood.stride)
        if not step(flood):
            break
        met |= step_meets(goal, flood, before, total)
    if flood.steps:
        store(flood, cells)

    if goal.measure == PD_CHAIN_LENGTH:
        met = reaches(goal, flood.steps)
    elif goal.measure == PD_COLORS_IN_TOTAL:
        met = reaches(goal, <int>pd_count_bits(total[0]))
    elif goal.measure == PD_PUYOS_IN_TOTAL:
        met = reaches(goal, total[0])
    if goal.measure != PD_NO_MEASURE and not (met and flood.steps):
        return False
    cdef pd_counts left = pd_count_kinds(&flood.rules, cells)
    for kind in range(flood.rules.colors + 1):
        if left.of[kind] and pd_includes(goal.cleared, kind):
            return False
    return True


cdef bint meets_goal(
    Rules rules, const pd_goal *goal, const uint8_t *cells, int *total
) noexcept nogil:
    """Whether the chain of a board does, with no pair."""
    cdef uint8_t copy[PD_MAX_CELLS]
    cdef Flood flood
    start(&flood, rules)
    memcpy(copy, cells, pd_cells(rules))
    return resolve_for_goal(goal, &flood, copy, total)


cdef inline bint stays_open(
    const pd_goal *goal, const Flood *flood, const uint8_t *cells, int total,
    const pd_counts *to_come,
) noexcept nogil:
    if cells[pd_death_cell(&flood.rules)]:
        return False
    if not flood.steps:
        return True
    cdef pd_counts present = pd_count_kinds(&flood.rules, cells)
    return pd_is_feasible(&flood.rules, goal, total, &present, to_come)


cdef size_t expand_nodes(
    Rules rules, const pd_goal *goal, const pd_turn *turn, pd_expansion *nodes
) noexcept nogil:
    cdef uint8_t parent[PD_MAX_CELLS]
    cdef uint8_t cells[PD_MAX_CELLS]
    cdef int32_t heights[PD_MAX_WIDTH]
    cdef size_t size = node_size(rules), passes = nodes.count, i, move, at
    cdef int inherited, total
    cdef uint8_t *node
    cdef Flood flood
    cdef Reach reach
    start(&flood, rules)
    for i in range(nodes.count):
        inherited = read_node(rules, nodes.parents + i * size, parent)
        drop_garbage_puyos(rules, parent, turn.garbage)
        find_heights(rules, parent, heights)
        reach = find_reach(rules, heights)
        for move in range(turn.moves):
            at, total = move * nodes.stride + i, inherited
            nodes.verdicts[at] = PD_CLOSED
            if not can_place(rules, heights, reach, turn.actions[move]):
                continue
            memcpy(cells, parent, pd_cells(rules))
            drop_pair(rules, cells, turn.actions[move], turn.pivot, turn.child)
            if resolve_for_goal(goal, &flood, cells, &total):
                nodes.verdicts[at] = PD_WON
                nodes.wins += 1
            elif nodes.children and stays_open(goal, &flood, cells, total, &nodes.to_come):
                nodes.verdicts[at], node = PD_OPEN, nodes.children + at * size
                make_node(rules, cells, total, node)
                node[size - 2], node[size - 1] = <uint8_t>nodes.stamp, <uint8_t>(nodes.stamp >> 8)
            passes += flood.steps + 1
    return WORK_OF_A_CELL * passes * size
