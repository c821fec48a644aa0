"""The exact search of a puzzle: depth first, in order of placements, a batch of nodes at a time."""

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy, memset

from puyodice._core.puyo.barren cimport Table, add_barren, hash_node, is_barren, prefetch_bucket
from puyodice._core.puyo.nodes cimport PD_WON, copy_node, pd_brood, pd_turn
from puyodice._core.puyo.solver cimport (
    MAX_BATCH,
    MAX_PAIRS,
    WORK_OF_A_CELL,
    Search,
    checked,
    is_open,
)

cdef enum:
    RECENT_BYTES = 1 << 18
    WORK_OF_A_RUN = 2000000

# A batch of nodes of one depth, their children, and how far the walk has come through those.
cdef struct Level:
    pd_brood brood
    size_t parent
    int next_placement
    double begin, span  # The part of the walk that these nodes stand for.
    uint8_t origin[MAX_BATCH]  # Each node's parent in the level above, and its move from there.
    uint8_t move[MAX_BATCH]
    uint8_t is_fertile[MAX_BATCH]
    uint32_t key[MAX_BATCH]


@cython.final
cdef class Walk:
    """The solutions of `shortest` to `longest` pairs that start with `prefix`, in order.

    With `cut`, it lists instead the open paths of that many pairs, which must be below `shortest`.
    Walks with one `longest` that share a table must also have one `shortest`.
    """

    cdef Search search
    cdef bytes prefix
    cdef const uint8_t *forced
    cdef int forced_pairs, shortest, longest, cut, depth
    cdef Level *levels
    cdef Table recent  # Nodes with one pair left: too many, and too cheap, for the shared table.
    cdef size_t work, remembered  # In this run.
    cdef readonly unsigned long long nodes  # How many have been expanded.

    def __cinit__(
        self, Search search not None, int shortest, int longest, bytes prefix not None, int cut
    ):
        cdef size_t size = search.layout.node_size, count = 1, stride, children
        cdef int depth, placements
        if not (0 <= cut < shortest <= longest <= search.pairs and len(prefix) <= longest):
            raise ValueError("the lengths are out of range")
        self.search, self.shortest, self.longest, self.cut = search, shortest, longest, cut
        self.prefix, self.forced, self.forced_pairs = prefix, prefix, len(prefix)
        self.depth = -1
        if not search.has_hope(search.root, 0, longest):
            return
        self.levels = <Level *>checked(calloc(longest + 1, sizeof(Level)))
        for depth in range(cut or longest):
            stride, placements = search.stride_for(count), search.turns[depth].placements
            children = stride * placements
            self.levels[depth].brood.stamp = longest << 8 | depth + 1
            self.levels[depth].brood.parents = <uint8_t *>checked(malloc(stride * size))
            self.levels[depth].brood.verdicts = <uint16_t *>checked(malloc(2 * children))
            if depth + 1 < longest:
                self.levels[depth].brood.children = <uint8_t *>checked(malloc(children * size))
            if depth >= self.forced_pairs:
                count = min(search.batch, count * placements)
        if search.table.nodes and not cut and longest - self.forced_pairs > 3:
            self.recent = Table(NULL, RECENT_BYTES // (2 * size), size, NULL)
            self.recent.nodes = <uint8_t *>checked(calloc(2 * self.recent.buckets, size))
        memcpy(self.levels[0].brood.parents, search.root, size)
        self.levels[0].brood.count, self.levels[0].span = 1, 1
        self.descend()

    def __dealloc__(self):
        self.release()

    cdef void release(self) noexcept:
        cdef int depth
        for depth in range(self.longest if self.levels else 0):
            free(self.levels[depth].brood.parents)
            free(self.levels[depth].brood.children)
            free(self.levels[depth].brood.verdicts)
        free(self.levels)
        free(self.recent.nodes)
        self.levels, self.recent.nodes = NULL, NULL

    @property
    def is_over(self):
        return self.depth < 0

    @property
    def share(self):
        """How much is done, from 0 to 1."""
        return 1.0 if self.depth < 0 else self.share_done()

    cdef double share_done(self) noexcept nogil:
        cdef const Level *level = &self.levels[self.depth]
        cdef double placements = self.search.turns[self.depth].placements
        cdef double parents = level.parent + level.next_placement / placements
        return level.begin + level.span * parents / level.brood.count

    cdef const Table *table_for(self, int depth) noexcept nogil:
        """NULL where nodes of this depth are not merged."""
        cdef const Table *table = &self.recent if depth + 1 == self.longest else &self.search.table
        if self.cut or depth < max(1, self.forced_pairs) or not table.nodes:
            return NULL
        return table

    cdef void descend(self) noexcept nogil:
        """Enters the next level, whose nodes are in place."""
        self.depth += 1
        cdef Level *level = &self.levels[self.depth]
        cdef size_t wins = self.search.expand(self.depth, self.longest, &level.brood, &self.work)
        self.nodes += level.brood.count
        memset(level.is_fertile, 0, level.brood.count)
        level.parent = 0 if wins or level.brood.children else level.brood.count
        level.next_placement = 0

    cdef void ascend(self) noexcept nogil:
        cdef const Level *level = &self.levels[self.depth]
        cdef const Table *table = self.table_for(self.depth)
        cdef size_t i
        for i in range(level.brood.count if table else 0):
            if not level.is_fertile[i]:
                add_barren(table, level.brood.parents + i * table.node_size, level.key[i])
                self.remembered += table != &self.recent
        self.depth -= 1

    cdef bint gather(self) noexcept nogil:
        """Copies open children to the next level, until that is full. Stops short of a child that
        is to be reported, which keeps reports in order, and returns whether it did."""
        cdef int length = self.depth + 1
        cdef Level *level = &self.levels[self.depth]
        cdef Level *below = level + 1
        cdef const pd_turn *turn = &self.search.turns[self.depth]
        cdef int only = self.forced[self.depth] if self.depth < self.forced_pairs else -1
        cdef size_t size = self.search.layout.node_size, index
        cdef int p
        while level.parent < level.brood.count:
            for p in range(level.next_placement, turn.placements):
                index = p * level.brood.stride + level.parent
                if only >= 0 and turn.placement[p] != only:
                    continue
                level.next_placement = p
                if level.brood.verdicts[index] == PD_WON and length >= self.shortest:
                    return True
                if not is_open(self.search, &level.brood, index, length, self.longest):
                    continue
                if length == self.cut:
                    return True
                if below.brood.count == self.search.batch:
                    return False
                copy_node(
                    below.brood.parents + below.brood.count * size,
                    level.brood.children + index * size,
                    size,
                )
                below.origin[below.brood.count] = <uint8_t>level.parent
                below.move[below.brood.count] = turn.placement[p]
                below.brood.count += 1
            level.parent += 1
            level.next_placement = 0
        return False

    cdef void drop_barren(self, size_t first) noexcept nogil:
        """Takes what the table knows out of the next level, from its node `first` on."""
        cdef Level *below = &self.levels[self.depth + 1]
        cdef const Table *table = self.table_for(self.depth + 1)
        cdef size_t size = self.search.layout.node_size, count = below.brood.count, kept = first, i
        cdef uint8_t *nodes = below.brood.parents
        if not table:
            return
        for i in range(first, count):
            below.key[i] = hash_node(nodes + i * size, size)
            prefetch_bucket(table, below.key[i])
        for i in range(first, count):
            if is_barren(table, nodes + i * size, below.key[i]):
                continue
            if kept < i:
                copy_node(nodes + kept * size, nodes + i * size, size)
                below.origin[kept], below.move[kept] = below.origin[i], below.move[i]
                below.key[kept] = below.key[i]
            kept += 1
        below.brood.count = kept

    cdef bint seek(self) noexcept nogil:
        """Goes on to the next child to report. False if the walk or this run's work is over."""
        cdef Level *level
        cdef Level *below
        cdef size_t first
        cdef bint found
        while self.depth >= 0 and self.work < WORK_OF_A_RUN:
            level, below = &self.levels[self.depth], &self.levels[self.depth + 1]
            below.brood.count, below.begin, found = 0, self.share_done(), False
            while (
                not found
                and level.parent < level.brood.count
                and 8 * below.brood.count <= 7 * self.search.batch
            ):
                first = below.brood.count
                found = self.gather()
                self.drop_barren(first)
            if below.brood.count:
                below.span = self.share_done() - below.begin
                self.descend()
            elif found:
                return True
            else:
                self.ascend()
        return False

    cdef bytes take_path(self):
        """The moves to the child that `seek` found, which is then passed."""
        cdef uint8_t path[MAX_PAIRS]
        cdef Level *level = &self.levels[self.depth]
        cdef size_t node = level.parent
        cdef int depth
        path[self.depth] = self.search.turns[self.depth].placement[level.next_placement]
        level.next_placement += 1
        for depth in range(self.depth, 0, -1):
            self.levels[depth].is_fertile[node] = True
            path[depth - 1] = self.levels[depth].move[node]
            node = self.levels[depth].origin[node]
        return path[:self.depth + 1]

    def run(self, Py_ssize_t most):
        """Works for a few milliseconds. Returns at most `most` of (path, (chains, score, cells)),
        or with `cut` of paths. A path has a byte for each pair: 4 * column + rotation."""
        cdef list reports = []
        cdef const Level *level
        cdef bint found
        self.work = self.remembered = 0
        while len(reports) < most:
            with nogil:
                found = self.seek()
            if not found:
                break
            level, path = &self.levels[self.depth], self.take_path()
            reports.append(path if self.cut else (path, self.search.outcome(
                level.brood.parents + level.parent * self.search.layout.node_size,
                self.depth,
                path[self.depth],
            )))
            self.work += WORK_OF_A_CELL * self.search.layout.cells
        self.search.remembered += self.remembered
        if self.depth < 0:
            self.release()
        return reports
