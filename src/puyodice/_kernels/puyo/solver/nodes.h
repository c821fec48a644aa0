/* Moving the solver's nodes between memory, lanes, and a pool where those that pop wait. */

enum { POOL = 256, LAST_RUN = PD_NODE_WORDS - 8 };

/* In the pool, the label is a child's index. In memory, it is the stamp. */
typedef struct {
    boards boards;
    lanes tally, label;
} nodes;

typedef struct {
    uint16_t words[PD_NODE_WORDS][POOL + 2 * LANES];
} node_pool;

typedef struct {
    uint16_t words[PD_NODE_WORDS][LANES];
} spilled_nodes;

#define EACH_WORD(w) PD_UNROLL for (int w = 0; w < PD_NODE_WORDS; w++)
#define WORD(n, w)                                                                   \
    (*((w) < PD_TALLY_WORD    ? &(n)->boards.column[(w) % PD_WIDTH].plane[(w) / PD_WIDTH] \
       : (w) == PD_TALLY_WORD ? &(n)->tally                                          \
                              : &(n)->label))

/* A node is moved as three runs of eight words; the last overlaps, so as to end with the node. */
#define EACH_RUN(start) \
    for (int start = 0; start < PD_NODE_WORDS; start += start == 8 ? LAST_RUN - 8 : 8)

PD_APART void read_nodes(nodes *n, const uint8_t *from) {
    lanes words[PD_NODE_WORDS];
    EACH_RUN(start) {
        lanes v[8];
        EACH_OF_EIGHT(i)
            v[i] = lanes_load_pieces(from + i * PD_NODE_SIZE + 2 * start, 8 * PD_NODE_SIZE);
        transpose_words(v);
        EACH_OF_EIGHT(i) words[start + i] = v[i];
    }
    EACH_WORD(w) WORD(n, w) = words[w];
}

PD_APART void write_nodes(uint8_t *to, const nodes *n) {
    lanes words[PD_NODE_WORDS];
    EACH_WORD(w) words[w] = WORD(n, w);
    EACH_RUN(start) {
        lanes v[8];
        EACH_OF_EIGHT(i) v[i] = words[start + i];
        transpose_words(v);
        EACH_OF_EIGHT(i) PD_UNROLL for (int piece = 0; piece < LANES / 8; piece++)
            lanes_store_piece(to + (8 * piece + i) * PD_NODE_SIZE + 2 * start, v[i], piece);
    }
}

PD_INLINE void write_word(uint8_t *node, int w, unsigned value) {
    node[2 * w] = (uint8_t)value, node[2 * w + 1] = (uint8_t)(value >> 8);
}

PD_INLINE void spill(spilled_nodes *to, const nodes *n) {
    EACH_WORD(w) lanes_store(to->words[w], WORD(n, w));
}

#ifdef LANES_CAN_PICK
/* Appends the chosen lanes at `size`, and returns the new size. */
PD_INLINE size_t enqueue(node_pool *to, size_t size, const nodes *n, uint32_t chosen) {
    const picker pick = lanes_picker(chosen);
    EACH_WORD(w) lanes_store_picked(to->words[w] + size, WORD(n, w), pick);
    return size + count_chosen(chosen);
}
#else
PD_APART size_t enqueue(node_pool *to, size_t size, const nodes *n, uint32_t chosen) {
    spilled_nodes all;
    spill(&all, n);
    for (; chosen; chosen &= chosen - 1, size++) {
        const int lane = pd_lowest_bit(chosen);
        EACH_WORD(w) to->words[w][size] = all.words[w][lane];
    }
    return size;
}
#endif
