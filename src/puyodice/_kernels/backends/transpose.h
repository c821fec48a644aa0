/* Transposing words between lanes, and bits within them. */

enum { PIECES = LANES / 8 };

#define EACH_OF_EIGHT(i) PD_UNROLL for (int i = 0; i < 8; i++)

/* Three perfect shuffles transpose 8 x 8 words, within each piece. */
PD_INLINE void transpose_words(lanes *v) {
    PD_UNROLL for (int round = 0; round < 3; round++) {
        lanes zipped[8];
        PD_UNROLL for (int i = 0; i < 4; i++) {
            zipped[2 * i] = lanes_zip_low(v[i], v[i + 4]);
            zipped[2 * i + 1] = lanes_zip_high(v[i], v[i + 4]);
        }
        EACH_OF_EIGHT(i) v[i] = zipped[i];
    }
}

/* One of the four stages, in any order, that transpose 16 x 16 bits within each lane. Vectors from
 * `count` on are left alone; as the loop's bound, that would keep clang from unrolling it. */
PD_INLINE void swap_bits_among(lanes *v, int count, int distance) {
    const lanes low = lanes_splat(0xFFFFu / ((1u << distance) + 1));
    PD_UNROLL for (int i = 0; i < 16; i++) {
        if (i >= count || i & distance) continue;
        lanes a = v[i], b = v[i + distance];
        v[i] = choose_second_if(lanes_shl(b, distance), a, low);
        v[i + distance] = choose_first_if(lanes_shr(a, distance), b, low);
    }
}

PD_INLINE void swap_bits(lanes *v, int distance) { swap_bits_among(v, 16, distance); }
