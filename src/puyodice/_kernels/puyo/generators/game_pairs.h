/* The pairs that the modern games deal for a seed, as players have worked them out. */
#ifndef PD_GAME_PAIRS_H
#define PD_GAME_PAIRS_H

#include <stdint.h>

#include "platform.h"

enum { PD_DEALT = 256, PD_SHARED_DEALT = 4, PD_DRAWS_FOR_POOL = 656 };

/* A map from a state of the game's generator to a later one. */
typedef struct {
    uint32_t times, plus;
} pd_leap;

PD_INLINE uint32_t pd_after(pd_leap leap, uint32_t state) { return leap.times * state + leap.plus; }

/* Compilers work this out, since every `draws` is a constant. */
PD_INLINE pd_leap pd_leap_over(int draws) {
    pd_leap whole = {1, 0}, part = {0x5D588B65, 0x269EC3};
    PD_UNROLL for (int bit = 0; bit < 11; bit++) {
        if (draws >> bit & 1) whole.times *= part.times, whole.plus = pd_after(part, whole.plus);
        part.plus = pd_after(part, part.plus), part.times *= part.times;
    }
    return whole;
}

/* One pass: each block of 2^bits trades entries with the next. Only the first `blocks` do so here,
 * but the state that is returned is that of a whole pass. */
PD_INLINE uint32_t pd_shuffle_pass(uint8_t *pool, uint32_t state, int bits, int blocks) {
    const int length = 1 << bits;
    /* The two draws of an exchange come from separate chains, so that neither has to wait. */
    const pd_leap two = pd_leap_over(2);
    uint32_t x = pd_after(pd_leap_over(1), state), y = pd_after(two, state);
    for (uint8_t *block = pool; block < pool + blocks * length; block += length)
        for (int i = 0; i < length / 2; i++, x = pd_after(two, x), y = pd_after(two, y)) {
            uint8_t *one = block + (x >> (32 - bits)), *other = block + length + (y >> (32 - bits));
            const uint8_t held = *one;
            *one = *other, *other = held;
        }
    return pd_after(pd_leap_over(PD_DEALT - length), state);
}

/* Unless `whole`, only the first 64 entries come out right: later exchanges cannot reach them. */
PD_INLINE void pd_shuffled_pool(uint8_t *pool, const uint8_t *codes, int colors, uint32_t state,
                                int whole) {
    for (int color = 0; color < colors; color++)
        for (int i = color; i < (whole ? PD_DEALT : 176); i += colors) pool[i] = codes[color];
    state = pd_shuffle_pass(pool, state, 4, whole ? 15 : 10);
    state = pd_shuffle_pass(pool, state, 5, whole ? 7 : 4);
    pd_shuffle_pass(pool, state, 6, whole ? 3 : 1);
}

/* Writes 128 pairs, pivot first, in the codes of RGBPY. `seed` is below 65,536, and `colors` is
 * 3, 4 or 5. */
static inline void pd_game_pairs(unsigned seed, int colors, uint8_t *pairs) {
    uint8_t left[5] = {1, 2, 3, 5, 4}, codes[5], opening[PD_DEALT];
    uint32_t state = seed;
    for (unsigned count = 5; count > 0; count--) {
        state = pd_after(pd_leap_over(1), state);
        const unsigned drawn = (state >> 16) * count >> 16;
        codes[5 - count] = left[drawn];
        for (unsigned i = drawn; i + 1 < count; i++) left[i] = left[i + 1];
    }
    /* The pools for 3, 4 and 5 colours are shuffled in turn, and all open as the first does. */
    pd_shuffled_pool(opening, codes, 3, state, 0);
    for (int skipped = 3; skipped < colors; skipped++)
        state = pd_after(pd_leap_over(PD_DRAWS_FOR_POOL), state);
    pd_shuffled_pool(pairs, codes, colors, state, 1);
    for (int i = 0; i < PD_SHARED_DEALT; i++) pairs[i] = opening[i];
}

#endif
