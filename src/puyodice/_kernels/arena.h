/* Many arrays in one allocation. A first pass without `space` measures it. */
#pragma once
#include <stddef.h>

#include "platform.h"

typedef struct {
    uint8_t *space;
    size_t used;
} pd_arena;

/* Takes whole cache lines. */
PD_INLINE void *pd_take(pd_arena *arena, size_t bytes) {
    void *start = arena->space ? arena->space + arena->used : NULL;
    arena->used += (bytes + 63) / 64 * 64;
    return start;
}

#define PD_TAKE(arena, array, count) ((array) = pd_take(arena, (count) * sizeof *(array)))
