/* For each choice among eight 16-bit lanes, the byte shuffle that packs those chosen together. */

/* Each lane, taken from the last to the first, is pushed in front of a list of 4-bit indices. */
#define PICK_PUSH(chosen, lane, list) ((uint32_t)(list) << 4 * ((chosen) >> (lane) & 1) | \
                                       ((chosen) >> (lane) & 1) * (lane))
#define PICK_LIST(c)                                                                             \
    PICK_PUSH(c, 0, PICK_PUSH(c, 1, PICK_PUSH(c, 2, PICK_PUSH(c, 3, PICK_PUSH(c, 4, PICK_PUSH(   \
    c, 5, PICK_PUSH(c, 6, PICK_PUSH(c, 7, 0))))))))
#define PICK_BYTES(c, slot) (uint16_t)((PICK_LIST(c) >> 4 * (slot) & 7) * 0x0202 + 0x0100)
#define PICK_1(c)                                                            \
    {PICK_BYTES(c, 0), PICK_BYTES(c, 1), PICK_BYTES(c, 2), PICK_BYTES(c, 3), \
     PICK_BYTES(c, 4), PICK_BYTES(c, 5), PICK_BYTES(c, 6), PICK_BYTES(c, 7)}
#define PICK_4(c) PICK_1(c), PICK_1(c + 1), PICK_1(c + 2), PICK_1(c + 3)
#define PICK_16(c) PICK_4(c), PICK_4(c + 4), PICK_4(c + 8), PICK_4(c + 12)
#define PICK_64(c) PICK_16(c), PICK_16(c + 16), PICK_16(c + 32), PICK_16(c + 48)

static const uint16_t PICK_TABLE[256][8] = {PICK_64(0), PICK_64(64), PICK_64(128), PICK_64(192)};
