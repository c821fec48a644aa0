# The operations of pd_engine, one board after another.


cdef inline uint8_t *board_of(pd_batch batch, size_t board) noexcept nogil:
    return <uint8_t *>batch.boards + board * pd_cells(batch.rules)


cdef size_t batch_bytes(Rules rules, size_t count) noexcept nogil:
    return count * pd_cells(rules)


cdef inline void report(Flood *flood, pd_outcomes out, size_t board) noexcept nogil:
    """Runs the chain of the loaded board. Writes whichever outcomes are not NULL."""
    cdef Rules rules = &flood.rules
    if out.chains:
        out.chains[board] = <uint16_t>resolve(flood)
    if out.scores:
        out.scores[board] = flood.score
    if out.finals:
        store(flood, out.finals + board * pd_cells(rules))
    if out.dead:
        out.dead[board] = (
            flood.cells[floor_of(flood, pd_spawn_column(rules)) + pd_death_row(rules)] != 0
        )


cdef int resolve_cells(
    Rules rules, const uint8_t *cells, size_t count, int settle, pd_outcomes out
) noexcept nogil:
    cdef Flood flood
    cdef size_t board
    cdef int code
    start(&flood, rules)
    for board in range(count):
        code = load(&flood, cells + board * pd_cells(rules), settle)
        if code:
            return code
        report(&flood, out, board)
    return 0


cdef void resolve_batch(pd_batch batch, pd_outcomes out) noexcept nogil:
    resolve_cells(batch.rules, board_of(batch, 0), batch.count, False, out)


cdef void resolve_in_place(pd_batch batch, pd_outcomes out) noexcept nogil:
    out.finals = board_of(batch, 0)
    resolve_batch(batch, out)


cdef int pack(pd_batch to, const uint8_t *cells, int settle) noexcept nogil:
    cdef pd_outcomes unresolved = pd_outcomes(NULL, NULL, board_of(to, 0), NULL)
    return resolve_cells(to.rules, cells, to.count, settle, unresolved)


cdef void unpack(pd_batch batch, uint8_t *cells) noexcept nogil:
    memmove(cells, batch.boards, batch_bytes(batch.rules, batch.count))


cdef void copy_board(
    const pd_batch *to, size_t at, const pd_batch *source, size_t board
) noexcept nogil:
    memmove(board_of(to[0], at), board_of(source[0], board), pd_cells(to.rules))


cdef void set_column(pd_batch batch, int column, const uint8_t *cells) noexcept nogil:
    cdef size_t board
    cdef int width = batch.rules.width, row
    for board in range(batch.count):
        for row in range(batch.rules.height):
            board_of(batch, board)[row * width + column] = cells[row * width + column]


cdef void write_heights(pd_batch batch, int32_t *heights) noexcept nogil:
    cdef size_t board
    for board in range(batch.count):
        find_heights(batch.rules, board_of(batch, board), heights + board * batch.rules.width)


cdef void write_hashes(pd_batch batch, uint64_t *hashes) noexcept nogil:
    cdef size_t board
    for board in range(batch.count):
        hashes[board] = pd_hash_cells(batch.rules, board_of(batch, board))


cdef int actions_of(pd_batch batch, size_t board, pd_pairs pairs, uint8_t *actions) noexcept nogil:
    cdef const uint8_t *pair = pd_pairs_from(pairs, board).codes
    cdef int32_t heights[PD_MAX_WIDTH]
    find_heights(batch.rules, board_of(batch, board), heights)
    return list_actions(batch.rules, heights, 0, not pair or pair[0] != pair[1], actions)


cdef void legal(pd_batch batch, pd_pairs pairs, uint8_t *masks) noexcept nogil:
    cdef uint8_t actions[PD_MAX_ACTIONS]
    cdef size_t each = 4 * batch.rules.width, board
    cdef int i
    memset(masks, 0, batch.count * each)
    for board in range(batch.count):
        for i in range(actions_of(batch, board, pairs, actions)):
            masks[board * each + actions[i]] = 1


cdef void play(
    Flood *flood, const uint8_t *parent, int action, const uint8_t *pair, pd_outcomes out, size_t at
) noexcept nogil:
    cdef uint8_t *child = out.finals + at * pd_cells(&flood.rules)
    memmove(child, parent, pd_cells(&flood.rules))
    drop_pair(&flood.rules, child, action, pair[0], pair[1])
    load(flood, child, False)
    report(flood, out, at)


cdef int play_moves(
    pd_batch batch, pd_pairs pairs, const uint8_t *actions, void *to, pd_outcomes out,
    uint8_t *refused,
) noexcept nogil:
    cdef Rules rules = batch.rules
    cdef int32_t heights[PD_MAX_WIDTH]
    cdef const uint8_t *cells
    cdef bint any_refused = False, is_legal
    cdef Flood flood
    cdef size_t board
    cdef int action
    start(&flood, rules)
    out.finals = <uint8_t *>to
    for board in range(batch.count):
        cells, action = board_of(batch, board), actions[board]
        find_heights(rules, cells, heights)
        is_legal = can_place(rules, heights, find_reach(rules, heights), action)
        if is_legal:
            play(&flood, cells, action, pd_pairs_from(pairs, board).codes, out, board)
        else:
            memmove(out.finals + board * pd_cells(rules), cells, pd_cells(rules))
            out.chains[board] = out.scores[board] = 0
            out.dead[board] = cells[pd_death_cell(rules)] != 0
            any_refused = True
        if refused:
            refused[board] = not is_legal
    return any_refused


cdef int expand(
    pd_batch batch, pd_pairs pairs, int64_t first_parent, pd_children *out
) noexcept nogil:
    cdef uint8_t actions[PD_MAX_ACTIONS]
    cdef const uint8_t *pair
    cdef Flood flood
    cdef size_t board
    cdef int i
    cdef pd_outcomes outcomes = out.outcomes
    if out.packed:
        outcomes.finals = <uint8_t *>out.packed
    start(&flood, batch.rules)
    for board in range(batch.count):
        pair = pd_pairs_from(pairs, board).codes
        for i in range(actions_of(batch, board, pairs, actions)):
            if out.made == out.room:
                return False
            play(&flood, board_of(batch, board), actions[i], pair, outcomes, out.made)
            out.parents[out.made], out.actions[out.made] = first_parent + <int64_t>board, actions[i]
            out.made += 1
    return True


cdef void drop_garbage(pd_batch batch, const uint16_t *counts) noexcept nogil:
    cdef size_t board
    cdef int column, count
    for board in range(batch.count):
        for column in range(batch.rules.width):
            count = counts[column * PD_BLOCK + board]
            drop_puyos(batch.rules, board_of(batch, board), column, PUYODICE_GARBAGE, count)


cdef inline void load_trial(
    Flood *flood, const uint8_t *cells, int column, int color, int added
) noexcept nogil:
    # Between steps `unseen` is free, which spares the stack a board.
    memcpy(flood.unseen, cells, pd_cells(&flood.rules))
    drop_puyos(&flood.rules, flood.unseen, column, color, added)
    load(flood, flood.unseen, False)


cdef inline bint pair_can_finish(
    Flood *flood, const uint8_t *cells, int32_t *heights, int column, int color, int added
) noexcept nogil:
    """The last two puyos come together: the column is in reach by then, and nothing has popped."""
    cdef int earlier = max(added - 2, 0)
    heights[column] += earlier
    cdef Reach reach = find_reach(&flood.rules, heights)
    heights[column] -= earlier
    if not (added and reach.left <= column <= reach.right):
        return False
    if earlier:
        load_trial(flood, cells, column, color, earlier)
    return not (earlier and step(flood))


cdef int64_t best_rank(Flood *flood, const uint8_t *cells, pd_trials trials) noexcept nogil:
    cdef int32_t heights[PD_MAX_WIDTH]
    cdef int column = 0, color = 0, added = 0
    cdef int64_t best = 0
    cdef size_t trial
    find_heights(&flood.rules, cells, heights)
    for trial in range(trials.first, trials.end):
        if trial:
            added = <int>((trial - 1) % trials.most + 1)
            color = <int>((trial - 1) // trials.most % flood.rules.colors + 1)
            column = <int>((trial - 1) // trials.most // flood.rules.colors)
        if heights[column] + added > flood.rules.height or (
            trials.by_pairs and not pair_can_finish(flood, cells, heights, column, color, added)
        ):
            continue
        load_trial(flood, cells, column, color, added)
        resolve(flood)
        best = max(best, pd_trigger_rank(puyodice_trigger(
            flood.score if trials.by_pairs else 0,
            <uint16_t>flood.steps, <uint16_t>added, <int8_t>column, <uint8_t>color,
        )))
    return best


cdef void find_triggers(pd_batch batch, pd_trials trials, int64_t *ranks) noexcept nogil:
    cdef Flood flood
    cdef size_t board
    start(&flood, batch.rules)
    for board in range(batch.count):
        ranks[board] = best_rank(&flood, board_of(batch, board), trials)


cdef int field_simulate(Rules rules, puyodice_field *field, int64_t *score) noexcept nogil:
    cdef uint8_t cells[PD_WIDTH * PD_HEIGHT]
    cdef uint16_t chains = 0
    score[0] = 0
    pd_unpack_field(rules, field, cells)
    resolve_cells(rules, cells, 1, True, pd_outcomes(&chains, score, &cells[0], NULL))
    pd_pack_field(rules, cells, field)
    return chains


cdef int field_chains(Rules rules, const puyodice_field *field) noexcept nogil:
    cdef uint8_t cells[PD_WIDTH * PD_HEIGHT]
    cdef uint16_t chains = 0
    pd_unpack_field(rules, field, cells)
    resolve_cells(rules, cells, 1, True, pd_outcomes(&chains, NULL, NULL, NULL))
    return chains


cdef void field_drop(Rules rules, puyodice_field *field, int column, int color) noexcept nogil:
    cdef uint8_t cells[PD_WIDTH * PD_HEIGHT]
    pd_unpack_field(rules, field, cells)
    drop_puyos(rules, cells, column, color, 1)
    pd_pack_field(rules, cells, field)


cdef int field_expand(
    Rules rules, const puyodice_field *field, int pivot, int child, puyodice_child *children
) noexcept nogil:
    cdef uint8_t parent[PD_WIDTH * PD_HEIGHT]
    cdef uint8_t cells[PD_WIDTH * PD_HEIGHT]
    cdef uint8_t actions[PD_ACTIONS]
    cdef uint8_t[2] pair = [<uint8_t>pivot, <uint8_t>child]
    cdef puyodice_child *made
    cdef pd_outcomes out
    cdef Flood flood
    pd_unpack_field(rules, field, parent)
    cdef pd_batch one = pd_batch(&ENGINE, rules, &parent[0], 1)
    cdef int count = actions_of(one, 0, pd_pairs(&pair[0], 0), actions), i
    start(&flood, rules)
    for i in range(count):
        made = children + i
        made.placement = actions[i]
        out = pd_outcomes(&made.chains, &made.score, &cells[0], &made.dead)
        play(&flood, parent, actions[i], pair, out, 0)
        pd_pack_field(rules, cells, &made.field)
    return count
