/* What the conversions of both kernels share. A lane of a row has two cells side by side, as
 * bytes; transposing the bits of 16 rows gives the planes of those two columns. */
#pragma once
#include "column.h"

/* Rows from `count` on, a constant, must be empty. The rows are lost. */
PD_INLINE void rows_to_columns(column *two, lanes *rows, int count) {
    swap_bits_among(rows, count, 4), swap_bits_among(rows, count, 2);
    swap_bits_among(rows, count, 1), swap_bits(rows, 8);
    EACH_PLANE(p) two[0].plane[p] = rows[p], two[1].plane[p] = rows[8 + p];
}

PD_INLINE void columns_to_rows(lanes *rows, const column *two) {
    PD_UNROLL for (int bit = 0; bit < 16; bit++)
        rows[bit] = bit % 8 < COLUMN_PLANES ? two[bit / 8].plane[bit % 8] : NO_LANES;
    swap_bits(rows, 8), swap_bits(rows, 1), swap_bits(rows, 2), swap_bits(rows, 4);
}

/* Bytes with every plane's bit become PUYODICE_GARBAGE: only they carry into the next bit. */
PD_INLINE lanes with_garbage_bytes(lanes codes) {
    const lanes carries = where(lanes_add(codes, lanes_splat(0x0101)), 0x0101 << COLUMN_PLANES);
    return lanes_or(codes, lanes_mul(carries, lanes_splat(0xFF >> COLUMN_PLANES)));
}

/* What has been wrong with the boards read so far. */
typedef struct {
    lanes largest, afloat;
} faults;

/* Adding one wraps garbage round to the smallest code, so that one limit checks them all. */
PD_INLINE lanes code_offset(const pd_rules *rules) {
    return lanes_splat(rules->garbage ? 0x0101 : 0);
}

PD_INLINE faults no_faults(const pd_rules *rules) {
    const lanes limit = lanes_add(lanes_splat(0x0101 * rules->colors), code_offset(rules));
    const faults none = {limit, NO_LANES};
    return none;
}

PD_INLINE int fault_code(const pd_rules *rules, const faults *seen) {
    if (lanes_any(lanes_xor(seen->largest, no_faults(rules).largest))) return PUYODICE_BAD_CELL;
    return lanes_any(seen->afloat) ? PUYODICE_BAD_FLOATING : 0;
}
