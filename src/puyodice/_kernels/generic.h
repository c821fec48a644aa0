/* The kernel, written once. A back end defines these, then includes this file.
 *
 * KERNEL, KERNEL_NAME       the table to define, and its name
 * lanes, LANES              a vector of 8, 16 or 32 16-bit lanes; each 8 lanes are a "piece"
 * lanes_load, _store        unaligned
 * lanes_splat
 * lanes_and, _or, _xor, _without(a, b) = a & ~b, _shl, _shr
 * lanes_add, _sub, _mul     never asked to wrap, except by gravity with lanes_shr_each
 * lanes_min, _greater       only asked of values below 2^15; _greater gives all ones or zero
 * lanes_add_bytes, _max_bytes    on unsigned bytes, wrapping
 * lanes_any                 whether any bit is set
 * lanes_zip_low, _zip_high  interleave two vectors, within each piece
 * lanes_from_left, _from_right   each lane takes its neighbour's value, within each piece
 * lanes_load_pieces(from, stride), lanes_store_piece(to, v, piece)    16 bytes a piece, low first
 *
 * Gravity needs either lanes_mean (only asked of even sums), or lanes_shr_each (a count for each
 * lane) and lanes_popcount.
 *
 * Optional:
 * lanes_logic(a, b, c, truth table)
 * LANES_CAN_PICK, with lanes_nonzero (a bit for each lane), count_chosen, picker, lanes_picker and
 * lanes_store_picked, which packs the chosen lanes together and may write a whole vector.
 */
#include "logic.h"
#include "column.h"
#include "step.h"
#include "score.h"
#include "convert.h"
#include "pool.h"
#include "batch.h"
#include "single.h"
#include "roll.h"

const pd_kernel KERNEL = {
    KERNEL_NAME, pack, unpack, batch_chains, batch_simulate, resolve_children, repeat,
    field_chains, field_simulate, roll, LANES,
};
