"""The table of functions that puyodice.h describes."""

from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t, uintptr_t
from libc.string cimport memcpy

from puyodice._core.dice.roller cimport roll_games, step_once
from puyodice._core.dispatch cimport backend_number
from puyodice._core.puyo.engine cimport choose_backend, engine_of
from puyodice._core.puyo.fields cimport best_rank_of_field
from puyodice._core.puyo.placing cimport can_place, find_reach, list_actions
from puyodice._core.puyo.tables cimport *
from puyodice.capi cimport (
    PUYODICE_API_VERSION,
    PUYODICE_BAD_CELL,
    PUYODICE_BAD_PLACEMENT,
    PUYODICE_BAD_POINTER,
    PUYODICE_BAD_RULES,
    PUYODICE_CAPSULE,
    puyodice_api,
    puyodice_die,
)

from puyodice._core.backend import choose

# Set once, on import.
cdef int backend = backend_number(choose())
cdef const pd_engine *field_engine = engine_of(backend)


cdef inline puyodice_rules core_rules(const puyodice_rules *rules) noexcept nogil:
    """To callers `garbage` is a flag, but in the core a value of it asks for hard puyos."""
    cdef puyodice_rules flagged = rules[0]
    flagged.garbage = rules.garbage != 0
    return flagged


include "capi_batches.pxi"


cdef inline int check_field(const puyodice_rules *rules, bint pointers) noexcept nogil:
    if not rules or not pointers:
        return PUYODICE_BAD_POINTER
    cdef puyodice_rules flagged = core_rules(rules)
    return 0 if pd_valid(rules) and pd_fits(&flagged) else PUYODICE_BAD_RULES


cdef int field_pack(
    const puyodice_rules *rules, const uint8_t *cells, puyodice_field *field
) noexcept nogil:
    return check_field(rules, cells and field) or pd_pack_field(rules, cells, field)


cdef int field_unpack(
    const puyodice_rules *rules, const puyodice_field *field, uint8_t *cells
) noexcept nogil:
    cdef int code = check_field(rules, cells and field)
    if not code:
        pd_unpack_field(rules, field, cells)
    return code


cdef int field_chains(const puyodice_rules *rules, const puyodice_field *field) noexcept nogil:
    return check_field(rules, field != NULL) or field_engine.field_chains(rules, field)


cdef int field_simulate(
    const puyodice_rules *rules, puyodice_field *field, int64_t *score
) noexcept nogil:
    return check_field(rules, field and score) or field_engine.field_simulate(rules, field, score)


cdef inline int prepare_pair(
    const puyodice_rules *rules, const puyodice_field *field, int pivot, int child, int32_t *heights
) noexcept nogil:
    cdef int code = check_field(rules, field != NULL)
    if code:
        return code
    pd_field_heights(field, heights)
    return 0 if pd_valid_pair(rules, pivot, child) else PUYODICE_BAD_CELL


cdef int field_placements(
    const puyodice_rules *rules, const puyodice_field *field, int pivot, int child
) noexcept nogil:
    cdef int32_t heights[PD_WIDTH]
    cdef uint8_t actions[PD_ACTIONS]
    cdef int code = prepare_pair(rules, field, pivot, child, heights), mask = 0, i
    if code:
        return code
    for i in range(list_actions(rules, heights, pivot, child, actions)):
        mask |= 1 << actions[i]
    return mask


cdef int field_place(
    const puyodice_rules *rules, puyodice_field *field, int pivot, int child, int action
) noexcept nogil:
    cdef int32_t heights[PD_WIDTH]
    cdef int code = prepare_pair(rules, field, pivot, child, heights)
    cdef pd_drops drops
    if code:
        return code
    if not can_place(rules, heights, find_reach(rules, heights), action):
        return PUYODICE_BAD_PLACEMENT
    drops = pd_drops_for(action, pivot, child)
    field_engine.field_drop(rules, field, drops.columns[0], drops.colors[0])
    field_engine.field_drop(rules, field, drops.columns[1], drops.colors[1])
    return 0


cdef int field_expand(
    Rules rules, const puyodice_field *field, int pivot, int child, puyodice_child *children
) noexcept nogil:
    cdef int code = check_field(rules, field and children)
    if code or not pd_valid_pair(rules, pivot, child):
        return code or PUYODICE_BAD_CELL
    return field_engine.field_expand(rules, field, pivot, child, children)


cdef int field_triggers(
    Rules rules, const puyodice_field *field, int most, puyodice_trigger *found
) noexcept nogil:
    cdef int code = check_field(rules, field and found)
    if code or most < 0:
        return code or PUYODICE_BAD_NUMBER
    cdef pd_trials trials = driver.all_trials(rules, most, True)
    found[0] = pd_trigger_of_rank(best_rank_of_field(field_engine, rules, field, trials))
    return 0


cdef int field_heights(
    const puyodice_rules *rules, const puyodice_field *field, int32_t *heights
) noexcept nogil:
    cdef int32_t six[PD_WIDTH]
    cdef int code = check_field(rules, field and heights)
    if not code:
        pd_field_heights(field, six)
        memcpy(heights, six, rules.width * sizeof(int32_t))
    return code


cdef int field_hash(const puyodice_field *field, uint64_t *value) noexcept nogil:
    if not (field and value):
        return PUYODICE_BAD_POINTER
    value[0] = pd_hash_field(field)
    return 0


cdef int dice_step(
    uint8_t *grid, int rows, int columns, puyodice_die *die, int move
) noexcept nogil:
    return step_once(grid, rows, columns, die, move) if grid and die else PUYODICE_BAD_POINTER


cdef int dice_run(
    uint8_t *grids, size_t games, int rows, int columns, puyodice_die *dice,
    const uint8_t *moves, size_t length, uint8_t *tops, uint8_t *rolled,
) noexcept nogil:
    if games and not (grids and dice and moves and tops and rolled):
        return PUYODICE_BAD_POINTER
    return roll_games(backend, grids, games, rows, columns, dice, moves, length, tops, rolled)


cdef puyodice_api table = puyodice_api(
    PUYODICE_API_VERSION,
    chains,
    simulate,
    field_pack,
    field_unpack,
    field_chains,
    field_simulate,
    field_placements,
    field_place,
    field_heights,
    field_hash,
    dice_step,
    dice_run,
    legal,
    step,
    expand,
    drop_garbage,
    triggers,
    &game_pairs,
    field_expand,
    field_triggers,
)

capsule = PyCapsule_New(&table, PUYODICE_CAPSULE, NULL)
ADDRESS = <uintptr_t>&table
