/* The transposition table: nodes that are known to lead to no solution. It keeps whole nodes, not
 * hashes, so a collision can only cost time. A node's stamp is its depth, and then the length of
 * its search. */
#pragma once
#include <string.h>

#include "mixing.h"

enum { PD_LOCKS = 256, PD_USUAL_NODE_SIZE = 40 };

typedef struct {
    uint8_t *nodes; /* Two for each bucket: the shallowest seen, and the latest. */
    size_t buckets, node_size;
    void **locks; /* PD_LOCKS of them, or NULL for one thread. */
    int (*acquire)(void *lock, int wait);
    void (*release)(void *lock);
} pd_table;

PD_INLINE void copy_node(uint8_t *to, const uint8_t *node, size_t size) {
    if (size == PD_USUAL_NODE_SIZE) memcpy(to, node, PD_USUAL_NODE_SIZE); /* This needs no call. */
    else memcpy(to, node, size);
}

PD_INLINE uint64_t word_at(const uint8_t *node, size_t start) {
    uint64_t word;
    memcpy(&word, node + start, sizeof word);
    return word;
}

PD_INLINE int same_nodes(const uint8_t *one, const uint8_t *other, size_t size) {
    for (size_t at = 0; at < size; at += 8)
        if (word_at(one, at) != word_at(other, at)) return 0;
    return 1;
}

PD_INLINE uint32_t hash_node(const uint8_t *node, size_t size) {
    uint64_t state = 0;
    for (size_t at = 0; at < size; at += 8) {
        state = (state + word_at(node, at)) * PD_GOLDEN;
        state ^= state >> 32;
    }
    return (uint32_t)(state * PD_GOLDEN >> 32);
}

PD_INLINE size_t bucket_of(const pd_table *table, uint64_t hash) {
    return (size_t)(hash * table->buckets >> 32);
}

PD_INLINE void prefetch_bucket(const pd_table *table, uint32_t hash) {
    const uint8_t *const first = table->nodes + 2 * table->node_size * bucket_of(table, hash);
    PD_PREFETCH(first);
    PD_PREFETCH(first + 2 * table->node_size - 1);
}

PD_INLINE int probe(const pd_table *table, const uint8_t *node, uint32_t hash) {
    const size_t bucket = bucket_of(table, hash), size = table->node_size;
    const uint8_t *const first = table->nodes + 2 * size * bucket;
    if (table->locks) table->acquire(table->locks[bucket % PD_LOCKS], 1);
    const int found = same_nodes(first, node, size) || same_nodes(first + size, node, size);
    if (table->locks) table->release(table->locks[bucket % PD_LOCKS]);
    return found;
}

PD_INLINE void store(const pd_table *table, const uint8_t *node, uint32_t hash) {
    const size_t bucket = bucket_of(table, hash), size = table->node_size;
    uint8_t *const first = table->nodes + 2 * size * bucket;
    if (table->locks) table->acquire(table->locks[bucket % PD_LOCKS], 1);
    const int goes_first = first[size - 1] != node[size - 1] || node[size - 2] <= first[size - 2];
    copy_node(first + size, goes_first ? first : node, size);
    if (goes_first) copy_node(first, node, size);
    if (table->locks) table->release(table->locks[bucket % PD_LOCKS]);
}
