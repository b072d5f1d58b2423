/* The Schur form's operations on a core. */
#include "blas/library.h"
#include "blas/routines.h"
#include "codelets/blas.h"
#include "codelets/cpu/operations.h"
#include "codelets/schur/taylor.h"
#include "codelets/schur/triangles.h"
#include "scheduler/data/movers.h"

void cpu_hessenberg(const struct device *dev, const struct hessenberg_panel *p)
{
    const struct block a = p->a, y = scratch(dev, a.precision, a.rows, p->t.cols + 1);
    if (!y.data)
        return;
    blas_set(dev, GENERAL, 0, 0, p->t);
    BLAS_CALL(tegula_blas[a.precision].lahr2(INT(a.rows), INT(1), INT(p->t.cols), a.data, INT(a.ld),
                                             col_part(y, p->t.cols, y.cols).data, p->t.data,
                                             INT(p->t.ld), y.data, INT(y.ld)));
    blas_copy(dev, GENERAL, part(y, 1, 0, a.rows - 1, p->t.cols), p->y);
    blas_triangle(dev, LOWER, UNIT, part(a, 1, 0, a.rows - 1, p->t.cols), p->v);
    scratch_free(dev, y);
}

typedef void chain_mover(const struct bulges *, int chain, struct block h, struct block u,
                         void *room);
chain_mover chase_real_chain, chase_complex_chain;

struct shared_round {
    const struct bulges *bulges;
    struct block h, u, room;
};

static void take_chains(void *argument, int thread, int threads)
{
    const struct shared_round *r = argument;
    for (int chain = thread; chain < r->room.cols; chain += threads)
        (is_complex(r->h.precision) ? chase_complex_chain : chase_real_chain)(
            r->bulges, chain, r->h, r->u, col_part(r->room, chain, chain + 1).data);
}

void cpu_bulges(const struct device *dev, const struct bulges *bulges, struct block h,
                struct block u)
{
    const int64_t bytes = bytes_for_chain(bulges, is_complex(h.precision)),
                  chains = divide_up(bulges->count, bulges->per_chain);
    struct shared_round round = {bulges, h, u,
                                 scratch(dev, DOUBLE, bytes / entry_size(DOUBLE), chains)};
    if (round.room.data)
        movers_share((int)max64(1, min64(dev->worker->threads, chains)), take_chains, &round);
    scratch_free(dev, round.room);
}

struct shared_step {
    const struct schur_step *step;
    int64_t *info;
};

__attribute__((flatten)) static void take_teams(void *argument, int thread, int threads)
{
    const struct shared_step *s = argument;
    const struct schur_step step = *s->step; /* a copy that the stores cannot alias */
    struct number shared[SCHUR_TEAM];
    for (int64_t team = thread; team < teams_for(&step); team += threads)
        if (take_schur_step(&step, team, (struct schur_team){0, 1, shared}) && s->info)
            *s->info = 1;
}

void cpu_schur_step(const struct device *dev, const struct schur_step *step)
{
    enum { LEAST_TEAMS = 32 };
    movers_share((int)max64(1, min64(dev->worker->threads, teams_for(step) / LEAST_TEAMS)),
                 take_teams, &(struct shared_step){step, dev->worker->info});
}

void cpu_taylor_sums(const struct device *dev, const struct taylor_sums *sums)
{
    (void)dev;
    const struct taylor_sums own = *sums; /* a copy that the stores cannot alias */
    const int64_t length = own.blocks->rows * (1 + is_complex(own.blocks->precision));
    for (int64_t j = 0; j < own.blocks->cols; j++) {
        float *singles[TAYLOR_SUMS];
        double *doubles[TAYLOR_SUMS];
        for (int k = 0; k < TAYLOR_SUMS; k++) {
            void *column = col_part(own.blocks[k], j, j + 1).data;
            singles[k] = column, doubles[k] = column;
        }
        if (is_single(own.blocks->precision)) {
#pragma omp simd
            for (int64_t i = 0; i < length; i++)
                ADD_UP_POWERS(float, own.factors, singles, i);
        } else {
#pragma omp simd
            for (int64_t i = 0; i < length; i++)
                ADD_UP_POWERS(double, own.factors, doubles, i);
        }
    }
}
