# Part of roller.pyx: the children and the hashes of a batch of states.


@cython.final
cdef class Chunk:
    """States: int64 positions and uint8 faces. Maps and walls are (bytes, whether shared)."""

    cdef Borrowed memory
    cdef size_t count, size
    cdef int rows, columns
    cdef const long long *places
    cdef const uint8_t *faces
    cdef Layers walls

    def __cinit__(self, size_t count, int rows, int columns, positions, faces, walls):
        if not valid_size(rows, columns):
            raise ValueError("the map's size is not valid")
        self.memory = Borrowed()
        self.count, self.rows, self.columns, self.size = count, rows, columns, rows * columns
        self.places = <const long long *>self.memory.read(positions, count, 2 * sizeof(long long))
        self.faces = <const uint8_t *>self.memory.read(faces, count, 6)
        self.walls = borrow_layers(self.memory, walls, count, self.size)

    cdef inline bint read(self, size_t state, puyodice_die *die) noexcept nogil:
        """Whether the die is on the map."""
        die[0] = die_of(self.places + 2 * state, self.faces + 6 * state)
        return 0 <= die.row < self.rows and 0 <= die.column < self.columns

    cdef inline bint rolls(self, size_t state, const puyodice_die *die, int move) noexcept nogil:
        return is_open(
            layer(self.walls, state), self.rows, self.columns,
            die.row + ROLLS[move].down, die.column + ROLLS[move].right,
        )

    def count_children(self):
        """-1 if a die is off the map."""
        cdef puyodice_die die
        cdef Py_ssize_t total = 0
        cdef size_t state
        cdef int move
        with nogil:
            for state in range(self.count):
                if not self.read(state, &die):
                    total = -1
                    break
                for move in range(<int>EAST, SOUTH + 1):
                    total += self.rolls(state, &die, move)
        return total

    def expand(
        self, maps, bint stamp, long long first, size_t room,
        tops, grids, faces, positions, parents, moves,
    ):
        """Returns whether there were exactly `room` children. Without `maps`, writes no `grids`."""
        cdef Borrowed memory = Borrowed()
        cdef Layers given = borrow_layers(memory, maps, self.count, self.size)
        cdef uint8_t *grid = NULL
        if given.cells:
            grid = <uint8_t *>memory.write(grids, room, self.size)
        cdef uint8_t *tops_out = <uint8_t *>memory.write(tops, room, 1)
        cdef uint8_t *faces_out = <uint8_t *>memory.write(faces, room, 6)
        cdef long long *places = <long long *>memory.write(positions, room, 2 * sizeof(long long))
        cdef long long *parents_out = <long long *>memory.write(parents, room, sizeof(long long))
        cdef uint8_t *moves_out = <uint8_t *>memory.write(moves, room, 1)
        cdef puyodice_die parent, die
        cdef size_t state, child = 0
        cdef uint8_t move, rolled
        with nogil:
            for state in range(self.count):
                if not self.read(state, &parent):
                    with gil:
                        return False
                for move in range(<uint8_t>EAST, SOUTH + 1):
                    if not self.rolls(state, &parent, move):
                        continue
                    if child == room:
                        with gil:
                            return False
                    die = parent
                    if grid:
                        memcpy(grid + child * self.size, layer(given, state), self.size)
                    roll_game(
                        grid + child * self.size if grid and stamp else NULL, NULL,
                        self.rows, self.columns, &die, &move, 1, tops_out + child, &rolled,
                    )
                    write_die(&die, places + 2 * child, faces_out + 6 * child)
                    parents_out[child], moves_out[child] = first + state, move
                    child += 1
        return child == room

    def hashes(self, tuple maps not None, out):
        """Returns whether every die is on the map. Users store these, so they may never change."""
        cdef Borrowed memory = Borrowed()
        cdef Layers given = borrow_layers(memory, maps, self.count, self.size)
        cdef uint64_t *hashes = <uint64_t *>memory.write(out, self.count, sizeof(uint64_t))
        cdef uint64_t shape = <uint64_t>self.rows << 48 | <uint64_t>self.columns << 32
        cdef uint64_t of_map = 0, place, faces
        cdef puyodice_die die
        cdef size_t state, i
        with nogil:
            for state in range(self.count):
                if not self.read(state, &die):
                    with gil:
                        return False
                if given.step or not state:
                    of_map = pd_hash_bytes(layer(given, state), self.size)
                place, faces = shape | <uint64_t>(die.row << 16 | die.column), 0
                for i in range(6):
                    faces = faces << 8 | die.faces[i]
                hashes[state] = mix((mix((of_map + GOLDEN) ^ place) + GOLDEN) ^ faces)
        return True
