# The arrays of `Children`, and those of one board: a tree search asks for these at every node.
from cpython.object cimport PyObject_GenericSetAttr
from libc.string cimport memcpy

from puyodice._core.puyo.placing cimport drop_pair

cdef tuple FIELDS = ("chains", "score", "boards", "parents", "placements", "dead")
cdef object new_object = object.__new__


cdef pd_children borrow_children(
    Borrowed memory, Engine engine, size_t count, tuple arrays, bint keeps_packed,
    uint8_t **placements,
) except *:
    chains, scores, finals, parents, labels, dead = arrays
    placements[0] = <uint8_t *>memory.write(labels, count, 2)
    cdef pd_children out
    out.outcomes = borrow_outcomes(memory, engine, count, chains, scores, finals, keeps_packed)
    out.outcomes.dead = <uint8_t *>memory.write(dead, count, 1)
    out.parents = <int64_t *>memory.write(parents, count, sizeof(int64_t))
    out.made, out.room, out.actions, out.packed = 0, count, NULL, NULL
    if keeps_packed:
        out.packed, out.outcomes.finals = out.outcomes.finals, NULL
    return out


cdef void write_placements(uint8_t *to, const uint8_t *actions, size_t count) noexcept nogil:
    cdef size_t i
    for i in range(count):
        to[2 * i], to[2 * i + 1] = actions[i] >> 2, actions[i] & 3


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
    cdef puyodice_child made[PD_ACTIONS]
    cdef uint8_t *board
    cdef uint8_t *placements
    if not engine.fits_kernel or <size_t>len(cells) != engine.size or len(pair) != 2:
        return None
    if pd_pack_field(rules, parent, &field) or not pd_valid_pair(rules, colors[0], colors[1]):
        return None
    cdef size_t room = engine.ops.field_expand(rules, &field, colors[0], colors[1], made), i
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
    cdef pd_children out = borrow_children(memory, engine, room, arrays, False, &placements)
    for i in range(room):
        out.outcomes.chains[i], out.outcomes.scores[i] = made[i].chains, made[i].score
        out.outcomes.dead[i], out.parents[i] = made[i].dead, 0
        write_placements(placements + 2 * i, &made[i].placement, 1)
        board = out.outcomes.finals + i * engine.size
        if made[i].chains:
            pd_unpack_field(rules, &made[i].field, board)
        else:  # This is quicker.
            memcpy(board, parent, engine.size)
            drop_pair(rules, board, made[i].placement, colors[0], colors[1])
    # A frozen dataclass takes longer to set its fields than all the above.
    children = new_object(children_type)
    for i in range(<size_t>len(FIELDS)):
        PyObject_GenericSetAttr(children, FIELDS[i], arrays[i])
    return children
