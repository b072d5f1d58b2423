/* All that we know of GPUs by their architecture: what the makers publish, and what has been fitted
 * to measurements. */
#ifndef TEGULA_SCHEDULER_MACHINE_CARDS_H
#define TEGULA_SCHEDULER_MACHINE_CARDS_H

#include "scheduler/machine/rates.h"

/* A size that depends on a matrix's order. Each rung holds from its order on. */
struct ladder {
    struct {
        int64_t order, size;
    } rungs[4];
};

int64_t climb(const struct ladder *ladder, int64_t order);

/* The orders from which a routine is quicker than cuSOLVER's, the copy of its argument included. */
struct lead {
    const char *routine;
    int64_t order[PRECISIONS];
    int64_t member; /* of a stack, or 0 for none */
};

struct fit {
    double share_of_peak;          /* that products and copies reach */
    double overhead, step_latency; /* as in a device_model */
    double link, nvlink;

    /* Seconds beyond which StarPU beats the streams. Longer work gains from a deeper look-ahead and
     * from the other devices, and longer copies from an order that follows the tiles' arrival. */
    double longest_work, longest_copy;

    /* The sides of tiles, named after the shapes of model/request.h. */
    struct ladder square, large, tall_lu, tall_qr, very_tall;
    int64_t deep_order; /* from which products take tiles of twice the side */
    struct ladder streamed_cholesky, streamed_tall;
    int64_t cholesky_in_one_tile[PRECISIONS], emulated_cholesky, streamed_spectral;

    /* A batch's members go in blocks from these orders on: products; eigenproblems and the SVD, in
     * real single precision and in the others; and all else. */
    int64_t blocked_product, blocked_spectrum[2], blocked_system;
    double blocked_share;    /* of the card's rate, that those kernels reach */
    int64_t without_company; /* the order up to which they beat a call even for one member */

    /* The orders up to which one task is best for a batch of one. */
    int64_t lone_product, lone_cholesky[PRECISIONS];

    /* Members of a plan. */
    int64_t qr_at_once, joined_update, inverse_by_solving;

    /* Members of model/blocking.h's struct. */
    struct ladder column, deferred, reflectors, leaf;
    int64_t one_stage[PRECISIONS];
    struct ladder pivoted_panel;
    struct ladder deflation_window[2]; /* real, and complex */
    int64_t long_block;
    double sweep_ahead;

    /* Emulated products, without and with a guard. Guarded ones serve longer chains of kernels. */
    struct overheads {
        double margin;      /* of the time in floating point, which the estimate must stay below */
        double set_up;      /* seconds of a product */
        double delay;       /* seconds that a deep step keeps the updates waiting, for each term */
        double within_step; /* how much slower than an update the work there is */
    } emulation[2];
    double guard_wait;    /* seconds by which a guard holds up the launches of the next column */
    int64_t filling_tile; /* entries of C with which the tasks of three streams fill the GPU */

    double emulation_gain; /* of a long call */

    /* Split products. */
    struct split_fit {
        double set_up;     /* seconds */
        double wave;       /* the entries of C that fill the GPU */
        double idle_terms; /* that would take as long as a block's start and end */
        double gain;       /* of a long call */
    } split;
    struct ladder split_cholesky, split_qr;

    struct lead leads[9]; /* the last has no name */

    double substitution_latency; /* seconds for each unknown, of a solve with two triangles */
};

/* For the first of a machine's GPUs that takes work, or for any if none does. */
const struct fit *fit_of(const struct machine *machine);
const struct fit *fit_for(const struct device_model *gpu);

/* What CUDA says of a card. */
struct data_sheet {
    int capability, multiprocessors;
    double clock, memory_clock; /* Hz */
    int bus_bits, double_slowdown;
    int64_t memory;
};

/* Placement needs rates only to within a small factor, so nothing is calibrated. */
struct device_model gpu_model(struct data_sheet sheet);

#endif
