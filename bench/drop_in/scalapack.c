/* scalapack ORDER BLOCK GRID_ROWS [OFFSET]: a plain ScaLAPACK program, which knows nothing of
 * Tegula. It times four routines, and checks each by others that go on from its results. With an
 * offset in blocks, the matrices are parts of larger ones that begin on the last rank. */
#include <float.h>
#include <math.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

void Cblacs_get(int, int, int *), Cblacs_gridinit(int *, const char *, int, int),
    Cblacs_gridinfo(int, int *, int *, int *, int *), Cblacs_gridexit(int);
int numroc_(), indxl2g_();
void pdpotrf_(), pdpotrs_(), pdgetrf_(), pdgetrs_(), pdgeqrf_(), pdormqr_(), pdtrsv_(), pdsyevd_(),
    pdgemv_(), pdnrm2_(), pdscal_();

static int n, block, first, context, p, q, row, col, one = 1;

struct matrix {
    double *data;
    int descriptor[9];
};

#define AT(a) (a).data, &first, &first, (a).descriptor
#define AS_VECTOR(a) AT(a), &one

static void *zeros(size_t count)
{
    void *memory = calloc(count + 1, sizeof(double));
    if (!memory)
        exit(3);
    return memory;
}

/* Definite, but with rows that partial pivoting must interchange if it is `shuffled`. A vector is
 * none of its columns. */
static struct matrix generate(int cols, bool shuffled)
{
    int m = first - 1 + n, k = first - 1 + cols, top = first > 1 ? p - 1 : 0,
        left = first > 1 ? q - 1 : 0, rows = numroc_(&m, &block, &row, &top, &p),
        own = numroc_(&k, &block, &col, &left, &q);
    const struct matrix a = {zeros((size_t)rows * (size_t)own),
                             {1, context, m, k, block, block, top, left, rows ? rows : 1}};
    for (int j = 1; j <= own; j++) {
        const double y = indxl2g_(&j, &block, &col, &left, &q) - first + (cols < n ? n : 0);
        for (int i = 1; i <= rows; i++) {
            const int index = indxl2g_(&i, &block, &row, &top, &p) - first;
            const double x = shuffled ? (index + n / 3) % n : index,
                         wide = (x + y + 1) * (x * y + 7) * 0.6180339887;
            a.data[i - 1 + (size_t)(j - 1) * (size_t)rows] =
                wide - floor(wide) - 0.5 + (x == y) * n / 2.0;
        }
    }
    return a;
}

static double length(struct matrix x)
{
    double own = 0;
    pdnrm2_(&n, &own, AS_VECTOR(x));
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return own;
}

static double now(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Wtime();
}

/* Each overwrites X with A^-1 X, and returns the seconds of its factorization. */
static double by_cholesky(struct matrix a, struct matrix x, int *info)
{
    const double start = now();
    pdpotrf_("L", &n, AT(a), info, (size_t)1);
    const double seconds = now() - start;
    pdpotrs_("L", &n, &one, AT(a), AT(x), info, (size_t)1);
    return seconds;
}

static double by_lu(struct matrix a, struct matrix x, int *info)
{
    int *pivots = zeros((size_t)a.descriptor[8] + (size_t)block);
    const double start = now();
    pdgetrf_(&n, &n, AT(a), pivots, info);
    const double seconds = now() - start;
    pdgetrs_("N", &n, &one, AT(a), pivots, AT(x), info, (size_t)1);
    free(pivots);
    return seconds;
}

static double by_qr(struct matrix a, struct matrix x, int *info)
{
    int room = 4 * (first + n + block) * block;
    double *tau = zeros((size_t)first + (size_t)n), *work = zeros((size_t)room);
    const double start = now();
    pdgeqrf_(&n, &n, AT(a), tau, work, &room, info);
    const double seconds = now() - start;
    pdormqr_("L", "T", &n, &one, &n, AT(a), tau, AT(x), work, &room, info, (size_t)1, (size_t)1);
    pdtrsv_("U", "N", "N", &n, AT(a), AS_VECTOR(x));
    free(work);
    free(tau);
    return seconds;
}

static double by_eigenpairs(struct matrix a, struct matrix x, int *info)
{
    const struct matrix z = generate(n, false), y = generate(1, false);
    int room = -1, integers = 7 * n + 8 * q + 2, *iwork = zeros((size_t)integers);
    double best = 0, *w = zeros((size_t)n);
    pdsyevd_("V", "L", &n, AT(a), w, AT(z), &best, &room, iwork, &integers, info, (size_t)1,
             (size_t)1);
    room = (int)best + 2 * (first + n) * block;
    double *work = zeros((size_t)room);
    const double start = now();
    pdsyevd_("V", "L", &n, AT(a), w, AT(z), work, &room, iwork, &integers, info, (size_t)1,
             (size_t)1);
    const double seconds = now() - start;
    pdgemv_("T", &n, &n, &(double){1}, AT(z), AS_VECTOR(x), &(double){0}, AS_VECTOR(y));
    for (int i = 0; i < n; i++)
        pdscal_(&one, &(double){1 / w[i]}, y.data, &(int){first + i}, &first, y.descriptor, &one);
    pdgemv_("N", &n, &n, &(double){1}, AT(z), AS_VECTOR(y), &(double){0}, AS_VECTOR(x));
    void *owned[] = {work, w, iwork, y.data, z.data};
    for (size_t k = 0; k < sizeof owned / sizeof *owned; k++)
        free(owned[k]);
    return seconds;
}

static bool run(const char *name, double (*solve)(struct matrix, struct matrix, int *))
{
    const bool shuffled = solve == by_lu || solve == by_qr;
    const struct matrix factors = generate(n, shuffled), x = generate(1, false);
    int info = 0;
    const double seconds = solve(factors, x, &info);
    free(factors.data);
    const struct matrix a = generate(n, shuffled), b = generate(1, false);
    const double size = length(b);
    pdgemv_("N", &n, &n, &(double){-1}, AT(a), AS_VECTOR(x), &(double){1}, AS_VECTOR(b));
    const double error = length(b) / size;
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    MPI_Allreduce(MPI_IN_PLACE, &usage.ru_maxrss, 1, MPI_LONG, MPI_MAX, MPI_COMM_WORLD);
    if (row + col == 0)
        printf("%-8s n = %d: %.3f s, residual %.1e; a rank's memory so far %ld MiB\n", name, n,
               seconds, error, usage.ru_maxrss / 1024);
    fflush(stdout);
    free(b.data);
    free(a.data);
    free(x.data);
    return info == 0 && error < 30 * n * DBL_EPSILON;
}

int main(int argc, char *argv[])
{
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &q);
    if (argc < 4 || (n = (int)strtol(argv[1], NULL, 10)) < 2 ||
        (block = (int)strtol(argv[2], NULL, 10)) < 1 || (p = (int)strtol(argv[3], NULL, 10)) < 1 ||
        q % p) {
        fputs("usage: scalapack ORDER BLOCK GRID_ROWS [OFFSET]\n", stderr);
        return MPI_Finalize(), 2;
    }
    first = 1 + (argc > 4 ? block * (int)strtol(argv[4], NULL, 10) : 0);
    Cblacs_get(0, 0, &context);
    Cblacs_gridinit(&context, "C", p, q / p);
    Cblacs_gridinfo(context, &p, &q, &row, &col);
    bool is_right = run("pdpotrf", by_cholesky) && run("pdgetrf", by_lu) && run("pdgeqrf", by_qr);
    n /= 2;
    first = 1; /* pdsyevd takes no other */
    is_right = is_right && run("pdsyevd", by_eigenpairs);
    Cblacs_gridexit(context);
    MPI_Finalize();
    return !is_right;
}
