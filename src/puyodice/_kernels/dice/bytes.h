/* A vector of 32 bytes, one for each game. AVX-512 runs this too: most of a move's time goes to
 * visiting the maps, a byte at a time, and wider vectors would not shorten that. */
#include <immintrin.h>

enum { GAMES = 32, HALF = 16, QUARTER = 8 };
typedef __m256i bytes;

#define bytes_load(from) _mm256_loadu_si256((const bytes *)(from))
#define bytes_store(to, v) _mm256_storeu_si256((bytes *)(to), v)
#define bytes_splat(value) _mm256_set1_epi8((char)(value))
#define bytes_and _mm256_and_si256
#define bytes_or _mm256_or_si256
#define bytes_xor _mm256_xor_si256
#define bytes_without(a, b) _mm256_andnot_si256(b, a)
#define bytes_add _mm256_add_epi8
#define bytes_sub _mm256_sub_epi8

/* Masks are all ones or zero. */
PD_INLINE bytes where_equal(bytes v, int value) { return _mm256_cmpeq_epi8(v, bytes_splat(value)); }

PD_INLINE void exchange_where(bytes *a, bytes *b, bytes mask) {
    const bytes differs = bytes_and(bytes_xor(*a, *b), mask);
    *a = bytes_xor(*a, differs), *b = bytes_xor(*b, differs);
}

PD_INLINE int all_at_most(const uint8_t *from, size_t vectors, int limit) {
    bytes largest = bytes_splat(limit);
    for (size_t i = 0; i < vectors; i++)
        largest = _mm256_max_epu8(largest, bytes_load(from + GAMES * i));
    return _mm256_movemask_epi8(where_equal(largest, limit)) == -1;
}

/* Four perfect shuffles transpose 16 x 16 bytes, within each half. */
PD_INLINE void transpose_bytes(bytes *v) {
    PD_UNROLL for (int round = 0; round < 4; round++) {
        bytes zipped[HALF];
        PD_UNROLL for (int i = 0; i < 8; i++) {
            zipped[2 * i] = _mm256_unpacklo_epi8(v[i], v[i + 8]);
            zipped[2 * i + 1] = _mm256_unpackhi_epi8(v[i], v[i + 8]);
        }
        PD_UNROLL for (int i = 0; i < HALF; i++) v[i] = zipped[i];
    }
}

/* Turns 16 bytes of each game, `stride` apart, into 16 vectors. */
PD_INLINE void read_sixteen(bytes *v, const uint8_t *from, size_t stride) {
    PD_UNROLL for (size_t i = 0; i < HALF; i++) {
        const __m128i low = _mm_loadu_si128((const __m128i *)(from + i * stride));
        const __m128i high = _mm_loadu_si128((const __m128i *)(from + (HALF + i) * stride));
        v[i] = _mm256_inserti128_si256(_mm256_castsi128_si256(low), high, 1);
    }
    transpose_bytes(v);
}

PD_APART void write_sixteen(const bytes *from, uint8_t *to, size_t stride) {
    bytes v[HALF];
    PD_UNROLL for (int i = 0; i < HALF; i++) v[i] = from[i];
    transpose_bytes(v);
    PD_UNROLL for (size_t i = 0; i < HALF; i++) {
        _mm_storeu_si128((__m128i *)(to + i * stride), _mm256_castsi256_si128(v[i]));
        _mm_storeu_si128((__m128i *)(to + (HALF + i) * stride), _mm256_extracti128_si256(v[i], 1));
    }
}

/* A 32-bit offset for each game, in the order that widening bytes gives. */
typedef union {
    bytes vectors[4];
    uint32_t each[GAMES];
} offsets;

PD_INLINE int slot_of(int game) { return (game & 3) | (game & 12) << 1 | (game & 16) >> 2; }

PD_INLINE void locate(offsets *to, const offsets *maps, bytes row, bytes column, int columns) {
    const bytes zero = bytes_splat(0), scales = _mm256_set1_epi32(columns << 16 | 1);
    const bytes pairs[2] = {_mm256_unpacklo_epi8(column, row), _mm256_unpackhi_epi8(column, row)};
    PD_UNROLL for (int i = 0; i < 4; i++) {
        const bytes words = i & 1 ? _mm256_unpackhi_epi8(pairs[i / 2], zero)
                                  : _mm256_unpacklo_epi8(pairs[i / 2], zero);
        to->vectors[i] = _mm256_add_epi32(maps->vectors[i], _mm256_madd_epi16(words, scales));
    }
}

/* Eight games are visited at a time, so that their offsets stay in registers from load to store.
 * A quarter of a vector is the low half of an __m128i. */
#define EACH_OF_QUARTER(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)

PD_INLINE __m128i quarter_of(bytes v, int quarter) {
    const __m128i half = quarter & 2 ? _mm256_extracti128_si256(v, 1) : _mm256_castsi256_si128(v);
    return quarter & 1 ? _mm_unpackhi_epi64(half, half) : half;
}

PD_INLINE bytes join_quarters(const __m128i *q) {
    return _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_unpacklo_epi64(q[0], q[1])),
                                   _mm_unpacklo_epi64(q[2], q[3]), 1);
}

/* Plain loads of the offsets beat the extractions that a compiler would choose. */
PD_INLINE __m128i gather_quarter(const uint8_t *cells, const volatile offsets *at, int quarter,
                                 size_t *places) {
    __m128i v = _mm_setzero_si128();
#define INSERT(i) \
    v = _mm_insert_epi8(v, (char)cells[places[i] = at->each[slot_of(QUARTER * quarter + i)]], i);
    EACH_OF_QUARTER(INSERT)
    return v;
}

PD_INLINE bytes gather(const uint8_t *cells, const offsets *at) {
    __m128i found[4];
    size_t places[QUARTER];
    PD_UNROLL for (int i = 0; i < 4; i++) found[i] = gather_quarter(cells, at, i, places);
    return join_quarters(found);
}

/* Returns the cells. Those that were 0 become `if_zero`, and the others are ANDed with `kept`. */
PD_INLINE bytes gather_and_replace(uint8_t *cells, const offsets *at, bytes if_zero, bytes kept) {
    __m128i found[4];
    PD_UNROLL for (int i = 0; i < 4; i++) {
        size_t places[QUARTER];
        const __m128i was = found[i] = gather_quarter(cells, at, i, places);
        const __m128i is_zero = _mm_cmpeq_epi8(was, _mm_setzero_si128());
        const __m128i now = _mm_or_si128(_mm_and_si128(is_zero, quarter_of(if_zero, i)),
                                         _mm_and_si128(was, quarter_of(kept, i)));
#define EXTRACT(i) cells[places[i]] = (uint8_t)_mm_extract_epi8(now, i);
        EACH_OF_QUARTER(EXTRACT)
    }
    return join_quarters(found);
}
