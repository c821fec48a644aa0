/* Arrays and sets that grow within one budget of memory, for as long as the caller allows. */
#pragma once
#include <stdlib.h>
#include <string.h>

#include "mixing.h"
#include "search.h"

/* After a failure, what was stored may still be read, and nothing more is allocated. */
typedef struct {
    size_t left;
    pd_dice_status failure; /* PD_SEARCHING while there is none */
    uint16_t steps;
    int (*poll)(void);
} budget;

/* Every long loop asks this at each step. */
PD_INLINE int goes_on(budget *b) {
    if (!++b->steps && !b->failure && b->poll()) b->failure = PD_INTERRUPTED;
    return !b->failure;
}

PD_INLINE void *resized(budget *b, void *block, size_t old_bytes, size_t bytes) {
    if (b->failure) return NULL;
    if (bytes > b->left + old_bytes) return b->failure = PD_PAST_MEMORY_LIMIT, NULL;
    if (!(block = realloc(block, bytes))) return b->failure = PD_OUT_OF_MEMORY, NULL;
    b->left = b->left + old_bytes - bytes;
    return block;
}

PD_INLINE void release(budget *b, void *block, size_t bytes) {
    if (block) free(block), b->left += bytes;
}

typedef struct {
    void *items;
    size_t count, room;
} array;

/* Doubles it, but leaves most of what remains of the budget to the others. */
PD_APART int grow(budget *b, array *a, size_t size) {
    const size_t room = a->room + 256 + pd_least(a->room, b->left / size / 4);
    void *items = resized(b, a->items, a->room * size, room * size);
    if (items) a->items = items, a->room = room;
    return items != NULL;
}

PD_INLINE void append(budget *b, array *a, const void *item, size_t size) {
    if (a->count < a->room || grow(b, a, size))
        memcpy((char *)a->items + a->count++ * size, item, size);
}

/* Items are numbered as they come, and are equal if their first `key` bytes are: 8 or 16. */
typedef struct {
    array all;
    uint32_t *slots; /* An item's number plus 1 below `slot_count`, and bits of its hash above. */
    size_t slot_count;
} set;

PD_INLINE uint64_t hash_of(const void *item, size_t key) {
    uint64_t words[2] = {0, 0};
    memcpy(words, item, key);
    return pd_mix(words[0] + words[1] * PD_GOLDEN);
}

PD_INLINE uint32_t tag_of(uint64_t hash, size_t mask) { return (uint32_t)(hash >> 32 & ~mask); }

PD_INLINE int double_slots(budget *b, set *s, size_t size, size_t key) {
    const size_t count = s->slot_count ? 2 * s->slot_count : 512, mask = count - 1;
    uint32_t *slots = resized(b, s->slots, s->slot_count * sizeof *slots, count * sizeof *slots);
    if (!slots) return 0;
    s->slots = memset(slots, 0, count * sizeof *slots), s->slot_count = count;
    for (size_t i = 0; i < s->all.count && goes_on(b); i++) {
        const uint64_t hash = hash_of((char *)s->all.items + i * size, key);
        size_t at = hash & mask;
        while (slots[at]) at = (at + 1) & mask;
        slots[at] = tag_of(hash, mask) | (uint32_t)(i + 1);
    }
    return !b->failure;
}

/* The number of the item, which is added if it is new. 0 if that fails. */
PD_INLINE uint32_t intern(budget *b, set *s, const void *item, size_t size, size_t key) {
    if (2 * s->all.count >= s->slot_count && !double_slots(b, s, size, key)) return 0;
    const uint64_t hash = hash_of(item, key);
    const size_t mask = s->slot_count - 1, number = s->all.count;
    const uint32_t tag = tag_of(hash, mask);
    size_t at = hash & mask;
    for (; s->slots[at]; at = (at + 1) & mask) {
        const size_t other = (s->slots[at] ^ tag) - 1;
        if (other < mask && !memcmp((char *)s->all.items + other * size, item, key))
            return (uint32_t)other;
    }
    append(b, &s->all, item, size);
    if (s->all.count == number) return 0;
    s->slots[at] = tag | (uint32_t)(number + 1);
    return (uint32_t)number;
}

PD_INLINE void free_set(set *s) { free(s->all.items), free(s->slots); }
