/* What both levels of QR and LQ share. */
#ifndef TEGULA_API_QR_H
#define TEGULA_API_QR_H

#include "algorithms/qr.h"
#include "api/operands.h"

enum kind { QR, LQ };

static inline enum kind kind_of(const struct call *call)
{
    return strstr(call->name, "lq") ? LQ : QR;
}

/* For a domain of `rows` rows, unless there are no reflectors. */
void check_domain(struct call *call, int position, int64_t rows, int64_t reflectors);

/* Tiles for an m x n array that are tall as the QR factorization sees them. */
void call_qr_tiles(struct call *call, enum kind kind, int64_t m, int64_t n, int64_t k,
                   unsigned gpus);

/* The view whose QR factorization is A's of this kind. */
static inline struct view as_qr(enum kind kind, struct view a)
{
    return kind == LQ ? adjoint(a) : a;
}

#endif
