/* What a back end offers for making boards. Every back end makes the same ones. */
#ifndef PD_GENERATOR_H
#define PD_GENERATOR_H

#include "puyo/kernel.h"

enum { PD_MIXED, PD_RAGGED, PD_FULL, PD_CLUSTERED, PD_STABLE };
enum { PD_DRAFTS = 128 };

typedef struct {
    /* Cases `start` onwards of a seed, under any valid rules: at most PD_DRAFTS. With `colors` 0,
     * each board draws its own number. A board whose kind comes out as PD_STABLE is not yet
     * resolved. */
    void (*draft)(const puyodice_rules *, uint64_t seed, uint64_t start, size_t count, int kind,
                  int colors, uint8_t *cells, uint8_t *kinds);
    /* Fills `count` blocks with settled boards, each as likely as any other. The rules must fit the
     * kernel, and have at least two colours. No garbage is drawn. */
    void (*sample)(const puyodice_rules *, uint64_t stream, size_t count, pd_block *);
} pd_generator;

PD_DECLARE_TABLES(pd_generator)

#endif
