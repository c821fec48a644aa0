# The arrays of `Children`, and those of one board: a tree search asks for these at every node.
from cpython.object cimport PyObject_GenericSetAttr
from libc.string cimport memcpy

from puyodice._core.puyo.placing cimport drop_pair, list_actions

cdef tuple FIELDS = ("chains", "score", "boards", "parents", "placements", "dead")
cdef object new_object = object.__new__


cdef pd_children borrow_children(
    Borrowed memory, Engine engine, size_t count, tuple arrays, uint8_t **placements
) except *:
    chains, scores, finals, parents, labels, dead = arrays
    placements[0] = <uint8_t *>memory.write(labels, count, 2)
    cdef pd_outcomes outcomes = borrow_outcomes(memory, engine, count, chains, scores, finals)
    outcomes.dead = <uint8_t *>memory.write(dead, count, 1)
    return pd_children(0, count, outcomes, <int64_t *>memory.write(parents, count, 8), NULL)


cdef void write_placements(uint8_t *to, const uint8_t *actions, size_t count) noexcept nogil:
    cdef size_t i
    for i in range(count):
        to[2 * i], to[2 * i + 1] = actions[i] >> 2, actions[i] & 3


cdef void play_on_field(
    Engine engine, const uint8_t *parent, puyodice_field field, int action, const uint8_t *pair,
    pd_outcomes out,
) noexcept:
    cdef Rules rules = &engine.rules
    cdef pd_drops drops = pd_drops_for(action, pair[0], pair[1])
    engine.ops.field_drop(rules, &field, drops.columns[0], drops.colors[0])
    engine.ops.field_drop(rules, &field, drops.columns[1], drops.colors[1])
    out.chains[0] = <uint16_t>engine.ops.field_simulate(rules, &field, out.scores)
    if out.chains[0]:
        pd_unpack_field(rules, &field, out.finals)
    else:
        memcpy(out.finals, parent, engine.size)
        drop_pair(rules, out.finals, action, pair[0], pair[1])
    out.dead[0] = out.finals[pd_death_cell(rules)] != 0


def expand_alone(
    Engine engine not None, bytes cells not None, bytes pair not None, children_type,
    tuple makers not None,
):
    """The `Children` of one board, or None unless it makes a field as it is.

    `makers` is `numpy.empty` and the type of each array, so that the core need not load NumPy.
    """
    cdef Rules rules = &engine.rules
    cdef const uint8_t *parent = cells
    cdef const uint8_t *colors = pair
    cdef puyodice_field field
    cdef int32_t heights[PD_WIDTH]
    cdef uint8_t actions[PD_ACTIONS]
    cdef uint8_t *placements
    if not engine.fits_kernel or <size_t>len(cells) != engine.size or len(pair) != 2:
        return None
    if pd_pack_field(rules, parent, &field):
        return None
    pd_field_heights(&field, heights)
    cdef size_t room = list_actions(rules, heights, colors[0], colors[1], actions), i
    count = <object>room
    empty, chains, scores, finals, parents, labels, dead = makers
    arrays = (
        empty(count, chains),
        empty(count, scores),
        empty((count, rules.height, rules.width), finals),
        empty(count, parents),
        empty((count, 2), labels),
        empty(count, dead),
    )
    cdef Borrowed memory = Borrowed()
    cdef pd_children out = borrow_children(memory, engine, room, arrays, &placements)
    write_placements(placements, actions, room)
    for i in range(room):
        out.parents[i] = 0
        play_on_field(
            engine, parent, field, actions[i], colors, pd_outcomes_from(out.outcomes, rules, i)
        )
    # A frozen dataclass takes longer to set its fields than all the above.
    children = new_object(children_type)
    for i in range(<size_t>len(FIELDS)):
        PyObject_GenericSetAttr(children, FIELDS[i], arrays[i])
    return children
