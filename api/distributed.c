/* Distributed matrices: what tegula_mpi.h offers, less all that needs MPI. */
#include "api/bridge.h"
#include "api/matrix.h"
#include "api/sparse.h"
#include "api/speed.h"
#include "scheduler/cluster/cluster.h"
#include "scheduler/runtime/runtime.h"
#include "tiles/blocks.h"

#include <inttypes.h>
#include <stdlib.h>

static struct layout open_distributed(struct call *call, const char *name, tegula_matrix **A,
                                      tegula_precision precision, int64_t m, int64_t n, int64_t mb,
                                      int64_t nb)
{
    struct layout layout = open_making(call, name, A, precision, m, n);
    call_make_collective(call);
    set_tiles(call, &layout, mb, nb, 0);
    return layout;
}

static int close_creating(struct call *call, tegula_matrix **A, const struct layout *layout,
                          struct distribution distribution)
{
    int status = 0;
    return close_making(
        call, A, call->status ? NULL : storage_create(layout, &distribution, &status), &status);
}

static struct grid check_grid(struct call *call, int position, int p, int q)
{
    const int ranks = cluster() ? cluster()->size : 1;
    const struct grid grid = p == 0 && q == 0
                                 ? squarest_grid(ranks)
                                 : (struct grid){.p = p ? p : ranks / q, .q = q ? q : ranks / p};
    call_require(call, grid.p > 0 && (int64_t)grid.p * grid.q == ranks, position,
                 "a grid of %d x %d does not fit %d ranks", p, q, ranks);
    return grid;
}

static int create(tegula_matrix **A, tegula_precision precision, int64_t m, int64_t n, int64_t mb,
                  int64_t nb, int p, int q)
{
    struct call call;
    const struct layout layout =
        open_distributed(&call, "mpi_matrix_create", A, precision, m, n, mb, nb);
    struct grid grid = check_grid(&call, 7, p, q);
    return close_creating(&call, A, &layout, (struct distribution){owner_on_grid, &grid});
}

/* All ranks measure at once, so that those on one node feel each other. */
static const double *speeds_for(struct call *call)
{
    static double own[PRECISIONS];
    static unsigned measured_in[PRECISIONS];
    if (!call_agree(call))
        return NULL;
    if (measured_in[call->precision] != cluster_epoch()) {
        call_adopt(call, runtime_enter_awake());
        call->entered = !call->status;
        if (call->entered)
            call_adopt(call, measure_speed(call->precision, &own[call->precision]));
        measured_in[call->precision] = call->status ? 0 : cluster_epoch();
    }
    return cluster_gather_numbers(own[call->precision]);
}

static int create_weighted(tegula_matrix **A, tegula_precision precision, int64_t m, int64_t n,
                           int64_t mb, int64_t nb)
{
    struct call call;
    struct weighting weighting = {0};
    const struct layout layout =
        open_distributed(&call, "mpi_matrix_create_weighted", A, precision, m, n, mb, nb);
    const double *speeds = speeds_for(&call);
    if (!call.status &&
        !weigh(&weighting, speeds, cluster()->size, m ? divide_up(n, layout.tiling.nb) : 0))
        call_adopt(&call, set_error(TEGULA_ERROR_MEMORY, "there is no memory for so many tiles"));
    const int status =
        close_creating(&call, A, &layout, (struct distribution){owner_by_weight, &weighting});
    free(weighting.ranks);
    free(weighting.columns);
    return status;
}

struct custom {
    struct call *call;
    int (*owner)(int64_t, int64_t, void *);
    void *user;
};

static int checked_owner(int64_t i, int64_t j, void *state)
{
    const struct custom *custom = state;
    const int rank = custom->owner(i, j, custom->user);
    return call_require(custom->call, rank >= 0 && rank < cluster()->size, 7,
                        "tile (%" PRId64 ", %" PRId64 ") is given to rank %d, but there are %d", i,
                        j, rank, cluster()->size)
               ? rank
               : 0;
}

static int create_custom(tegula_matrix **A, tegula_precision precision, int64_t m, int64_t n,
                         int64_t mb, int64_t nb, int (*owner)(int64_t, int64_t, void *), void *user)
{
    struct call call;
    const struct layout layout =
        open_distributed(&call, "mpi_matrix_create_custom", A, precision, m, n, mb, nb);
    check_tiles_given(&call, mb, nb);
    call_require(&call, owner, 7, "owner is NULL");
    return close_creating(
        &call, A, &layout,
        (struct distribution){checked_owner, &(struct custom){&call, owner, user}});
}

/* This rank's tiles of a block-cyclic matrix, side by side in one array. */
struct local_array {
    char *data;
    int64_t ld;
    struct grid grid;
    const struct layout *layout;
};

static void *local_address(int64_t i, int64_t j, int64_t *ld, void *state)
{
    const struct local_array *a = state;
    const int64_t row = i / a->grid.p * a->layout->tiling.mb,
                  col = j / a->grid.q * a->layout->tiling.nb;
    const bool fits =
        row + min64(a->layout->tiling.mb, a->layout->rows - i * a->layout->tiling.mb) <= a->ld;
    *ld = fits ? a->ld : 0;
    return a->data ? a->data + (row + col * a->ld) * entry_size(a->layout->precision) : NULL;
}

/* Whether the arrays get large tiles beside them, which the layout then has. */
static bool needs_large_tiles(struct call *call, struct layout *layout,
                              const struct block_cyclic *arrays)
{
    const int64_t facts[] = {layout->rows,
                             layout->cols,
                             arrays->mb,
                             arrays->nb,
                             arrays->grid.p,
                             arrays->grid.column_major,
                             arrays->grid.first_row,
                             arrays->grid.first_col};
    struct layout large = *layout;
    call_sign(call, facts, sizeof facts);
    if (!call_agree(call))
        return false;
    set_tiles(call, &large, 0, 0, 0);
    if (!cluster_all(!call->status && 2 * max64(arrays->mb, arrays->nb) < large.tiling.nb &&
                     !(arrays->data && memory_of(arrays->data).kind == GPU_MEMORY)))
        return false;
    const int64_t side = round_up(large.tiling.nb, max64(1, max64(arrays->mb, arrays->nb)));
    layout->tiling = (struct tiling){large.tiling.mb / large.tiling.nb * side, side, STARPU};
    const int64_t rows = blocks_held(arrays, false, layout->rows);
    if (rows > 0 && blocks_held(arrays, true, layout->cols) > 0) {
        call_require(call, arrays->data, 6, "a is NULL, but this rank has entries");
        call_require(call, arrays->ld >= rows, 7,
                     "its leading dimension is below this rank's %" PRId64 " rows", rows);
    }
    return true;
}

static int wrap(tegula_matrix **A, tegula_precision precision, int order, int p, int q, void *a,
                const int *descriptor)
{
    enum { TYPE, CONTEXT, M, N, MB, NB, FIRST_ROW, FIRST_COL, LD, FIELDS };
    const int *d = descriptor ? descriptor : (const int[FIELDS]){0};
    struct call call;
    int status = 0;
    struct layout layout = open_making(&call, "mpi_matrix_wrap", A, precision, 0, 0);
    call_make_collective(&call);
    const bool column_major = check_flag(&call, 3, "order", order, "RC") == 'C';
    struct local_array local = {a, d[LD], check_grid(&call, 4, p, q), &layout};
    check_array(&call, 6, "a", call.precision, a, a != NULL, 1, 1);
    call_require(&call, descriptor, 7, "descriptor is NULL");
    call_require(&call,
                 d[TYPE] == 1 && d[M] >= 0 && d[N] >= 0 && d[MB] > 0 && d[NB] > 0 && d[LD] > 0, 7,
                 "it does not describe a dense block-cyclic matrix");
    call_require(&call,
                 d[FIRST_ROW] >= 0 && d[FIRST_ROW] < local.grid.p && d[FIRST_COL] >= 0 &&
                     d[FIRST_COL] < local.grid.q,
                 7, "the first tile lies outside the grid");
    layout = (struct layout){call.precision, d[M], d[N], {d[MB], d[NB], STARPU}};
    local.grid =
        (struct grid){local.grid.p, local.grid.q, column_major, d[FIRST_ROW], d[FIRST_COL]};
    const struct block_cyclic arrays = {local.grid, d[MB], d[NB], a, d[LD]};
    if (needs_large_tiles(&call, &layout, &arrays))
        return close_making(&call, A, call.status ? NULL : blocks_wrap(&layout, arrays, &status),
                            &status);
    const struct distribution distribution = {owner_on_grid, &local.grid};
    return close_making(&call, A,
                        call.status ? NULL
                                    : storage_wrap_tiles(&layout, &distribution, local_address,
                                                         &local, a ? 7 : 6, &status),
                        &status);
}

static int owner_of(const tegula_matrix *A, int64_t row, int64_t col)
{
    if (!A || row < 0 || row >= A->view.rows || col < 0 || col >= A->view.cols)
        return -1;
    const struct storage *storage = A->view.storage;
    const struct block_cyclic *blocks = blocks_layout(storage);
    if (blocks)
        return owner_on_grid((A->view.row + row) / blocks->mb, (A->view.col + col) / blocks->nb,
                             (struct grid[]){blocks->grid});
    return storage_tile(storage, (A->view.row + row) / storage->layout.tiling.mb,
                        (A->view.col + col) / storage->layout.tiling.nb)
        ->owner;
}

static int only_root(int64_t i, int64_t j, void *root)
{
    (void)i, (void)j;
    return *(const int *)root;
}

/* An array on the root as a distributed matrix like A. */
static struct view call_root_array(struct call *call, int root, int position, const void *a,
                                   int64_t lda, struct view like, enum access access)
{
    const struct layout layout = {call->precision, like.rows, like.cols, call->tiling};
    struct local_array local = {(char *)a, lda, {.p = 1, .q = 1}, &layout};
    int status = 0;
    call_make_collective(call);
    check_within(call, 2, "root", root, cluster() ? cluster()->size - 1 : 0);
    call_sign(call, &root, sizeof root);
    if (!call->status && root == cluster()->rank)
        check_array(call, position, "a", call->precision, a, like.rows, like.cols, lda);
    struct storage *storage =
        call->status ? NULL
                     : storage_wrap_tiles(&layout, &(struct distribution){only_root, &root},
                                          local_address, &local, position, &status);
    call_adopt(call, status);
    return call_borrow(call, position, storage, access);
}

static int scatter(tegula_sequence *seq, int root, const void *a, int64_t lda, tegula_matrix *A)
{
    struct call call;
    call_open(&call, seq, "mpi_scatter");
    const struct view to = call_matrix(&call, 5, "A", A, WRITE),
                      from = call_root_array(&call, root, 3, a, lda, to, READ);
    return RUN(&call, lacpy, GENERAL, from, to);
}

static int gather(tegula_sequence *seq, int root, tegula_matrix *A, void *a, int64_t lda)
{
    struct call call;
    call_open(&call, seq, "mpi_gather");
    const struct view from = call_matrix(&call, 3, "A", A, READ),
                      to = call_root_array(&call, root, 4, a, lda, from, WRITE);
    return RUN(&call, lacpy, GENERAL, from, to);
}

const struct tegula_bridge *tegula_get_bridge(void)
{
    static const struct tegula_bridge bridge = {set_error,
                                                cluster_join,
                                                cluster_leave,
                                                create,
                                                create_weighted,
                                                create_custom,
                                                wrap,
                                                owner_of,
                                                scatter,
                                                gather,
                                                distributed_sparse_from_csr};
    return &bridge;
}
