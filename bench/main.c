/* The `tegula-bench` command: its options and its report. */
#include "bench/contest.h"
#include "bench/gpu.h"
#include "bench/sparse/contest.h"
#include "cli/run.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char *const precisions[] = {"s", "d", "c", "z", NULL};
static const char *const memories[] = {"pageable", "pinned", "device", NULL};
static const char *const peers[] = {"cusolver",  "openblas", "cublas",
                                    "scalapack", "cusparse", NULL};

struct request {
    struct contest contest;
    struct sparse_request sparse;
    int precision, memory, peer;
    struct common_options common;
};

static int print_help(void)
{
    fputs("Usage: tegula-bench ROUTINE -n N [-m M] [OPTION...]\n"
          "\n"
          "Times whole array-level calls on a generated M x N matrix, in turn with a peer, and "
          "checks\n"
          "every result. The first call is reported apart from the median of the others.\n"
          "\n"
          "Routines:",
          stdout);
    for (int r = 0; r < routine_count; r++)
        printf(" %s", routines[r].name);
    fputs("\nSparse:  ", stdout);
    for (const char *const *name = sparse_routines; *name; name++)
        printf(" %s", *name);
    fputs(
        "\n\n"
        "  --precision P      s, d (default), c or z\n"
        "  --memory M         where the matrix lies: pageable (default), pinned or device\n"
        "  --vs PEER          cusolver or openblas; for the BLAS, cublas on resident data or "
        "openblas\n"
        "                     under mpirun, scalapack; for sparse routines, cusparse or openblas\n"
        "  --matrix A         for sparse routines: 5-point (default) or 7-point, on a grid of\n"
        "                     side N; power-law, with N rows; or a file\n"
        "  --peer-grid PxQ    ScaLAPACK's grid (default: the squarest)\n"
        "  --peer-tile N      ScaLAPACK's block size (default: 128)\n"
        "  --values-only      for heevd, hegvd and gesdd: no vectors\n"
        "  --lowest K         for heevd, with no peer: only the K lowest eigenvalues\n"
        "  --peer-gesvd       for gesdd: cuSOLVER's gesvd instead of its gesvdp\n"
        "  --runs N           timed calls after the first (default: 5); with 0 that "
        "counts\n" SETTING_HELP "  --json             report as one JSON object\n"
        "  --help, --version\n",
        stdout);
    return SUCCESS;
}

static int parse_option(int option, char *argv[], struct request *r)
{
    switch (option) {
    case 'n':
        return parse_count("-n", optarg, &r->contest.n);
    case 'm':
        return parse_count("-m", optarg, &r->contest.m);
    case 'R':
        r->contest.runs = 0;
        return strcmp(optarg, "0") == 0 ? SUCCESS : parse_count("--runs", optarg, &r->contest.runs);
    case 'N':
        r->contest.values_only = true;
        return SUCCESS;
    case 'A':
        r->sparse.matrix = optarg;
        return SUCCESS;
    case 'Q':
        r->contest.peer_routine = "gesvd";
        return SUCCESS;
    case 'K':
        return parse_count("--lowest", optarg, &r->contest.lowest);
    case 'G':
        return parse_grid("--peer-grid", optarg, &r->contest.peer_grid);
    case 'T':
        return parse_count("--peer-tile", optarg, &r->contest.peer_tile);
    case 'P':
        return parse_choice("--precision", optarg, precisions, &r->precision);
    case 'M':
        return parse_choice("--memory", optarg, memories, &r->memory);
    case 'S':
        return parse_choice("--vs", optarg, peers, &r->peer);

    default:
        return common_option(option, argv, &r->common);
    }
}

static int check_part(const struct contest *c)
{
    if (c->peer_routine && (!(c->routine->traits & SINGULAR) || c->peer != CUSOLVER))
        return complain(BAD_INPUT, "--peer-gesvd is for gesdd --vs cusolver");
    if (!c->values_only && !c->lowest)
        return SUCCESS;
    if (!(c->routine->traits & (SPECTRAL | SINGULAR)) || ranks_count() > 1)
        return complain(
            BAD_INPUT,
            "--values-only and --lowest are for eigenproblems and the SVD, in one process");
    if (c->lowest &&
        (c->routine->traits & (PENCIL | SINGULAR) || c->peer != NO_PEER || c->lowest > c->n))
        return complain(BAD_INPUT, "--lowest is for heevd with no peer, and may be -n at most");
    return SUCCESS;
}

static int complete_sparse(const char *name, struct request *r)
{
    const struct contest *c = &r->contest;
    r->sparse = (struct sparse_request){name,
                                        r->sparse.matrix ? r->sparse.matrix : "5-point",
                                        c->n,
                                        c->runs,
                                        r->precision == S || r->precision == C,
                                        r->precision >= C,
                                        r->memory == DEVICE,
                                        r->common.json,
                                        r->peer == NO_PEER ? NULL : peers[r->peer]};
    if (c->runs == 0)
        return complain(BAD_INPUT, "%s needs --runs 1 or more", name);
    if (c->m || c->values_only || c->lowest || c->peer_routine || ranks_count() > 1)
        return complain(BAD_INPUT,
                        "%s runs in one process, and takes none of the dense routines' options",
                        name);
    if (r->memory == PINNED ||
        (r->peer != NO_PEER && r->peer != (r->memory == DEVICE ? CUSPARSE : OPENBLAS)))
        return complain(
            BAD_INPUT, "%s takes --memory device --vs cusparse, or --memory pageable --vs openblas",
            name);
    return SUCCESS;
}

static int complete(const char *name, struct request *r)
{
    struct contest *c = &r->contest;
    const char *names[32] = {NULL};
    int routine = 0;
    for (int k = 0; k < routine_count; k++)
        names[k] = routines[k].name;
    for (int k = 0; sparse_routines[k]; k++)
        names[routine_count + k] = sparse_routines[k];
    if (parse_choice("the routine", name, names, &routine))
        return BAD_INPUT;
    if (c->runs > MOST_RUNS)
        return complain(BAD_INPUT, "--runs may be %d at most", MOST_RUNS);
    if (routine >= routine_count)
        return complete_sparse(name, r);
    if (r->sparse.matrix || r->peer == CUSPARSE)
        return complain(BAD_INPUT, "--matrix and cusparse are for the sparse routines");
    *c = (struct contest){&routines[routine], r->precision, r->memory,      r->peer,
                          c->m ? c->m : c->n, c->n,         c->runs,        r->common.grid,
                          c->peer_grid,       c->peer_tile, c->values_only, c->lowest,
                          c->peer_routine};
    if (c->n == 0)
        return complain(BAD_INPUT, "-n is needed (try --help)");
    const bool square = c->routine->traits & SQUARE;
    if (c->peer == (c->routine->traits & (PRODUCT | VECTORS) ? CUSOLVER : CUBLAS))
        return complain(BAD_INPUT, "%s has no %s", peers[c->peer], name);
    if (square ? c->m != c->n : c->m < c->n)
        return complain(BAD_INPUT, "for %s, -m must be %s -n", name,
                        square ? "equal to" : "at least");
    if (c->peer != NO_PEER && (c->peer == SCALAPACK) != (ranks_count() > 1))
        return complain(BAD_INPUT,
                        "scalapack is the peer for several ranks under mpirun, and the only one");
    if (ranks_count() > 1 && c->memory != PAGEABLE)
        return complain(BAD_INPUT, "under mpirun --memory must be pageable");
    if (c->peer_grid.weighted || c->peer_tile > 4096)
        return complain(BAD_INPUT,
                        "ScaLAPACK needs a grid of PxQ, and a block size of 4096 at most");
    if (check_part(c))
        return BAD_INPUT;
    if (c->peer == OPENBLAS && c->memory == DEVICE)
        return complain(BAD_INPUT, "OpenBLAS cannot work on GPU memory");
    return SUCCESS;
}

static int parse(int argc, char *argv[], struct request *r)
{
    static const struct option options[] = {{"precision", required_argument, NULL, 'P'},
                                            {"memory", required_argument, NULL, 'M'},
                                            {"vs", required_argument, NULL, 'S'},
                                            {"matrix", required_argument, NULL, 'A'},
                                            {"runs", required_argument, NULL, 'R'},
                                            {"values-only", no_argument, NULL, 'N'},
                                            {"lowest", required_argument, NULL, 'K'},
                                            {"peer-gesvd", no_argument, NULL, 'Q'},
                                            {"peer-grid", required_argument, NULL, 'G'},
                                            {"peer-tile", required_argument, NULL, 'T'},
                                            COMMON_OPTIONS,
                                            {0}};
    for (int option = 0; (option = getopt_long(argc, argv, ":n:m:h", options, NULL)) != -1;) {
        const int status = parse_option(option, argv, r);
        if (status || r->common.answered)
            return status;
    }
    return argc - optind == 1 ? complete(argv[optind], r)
                              : complain(BAD_INPUT, "one routine is needed (try --help)");
}

static double gigaflops(const struct contest *c, const struct score *s)
{
    return 1e-9 * c->routine->flops((double)c->m, (double)c->n) * (c->precision >= C ? 4 : 1) /
           s->median;
}

static void print_json_score(const struct contest *c, const struct score *s)
{
    printf(
        "\"seconds\": %.6g, \"gflops\": %.6g, \"first_seconds\": %.6g, \"scaled_residual\": %.3g",
        s->median, gigaflops(c, s), s->first, s->residual);
}

static void print_json(const struct contest *c, const struct score scores[2], const char *gpu)
{
    printf("{\"routine\": \"%s\", \"precision\": \"%s\", \"m\": %" PRId64 ", \"n\": %" PRId64
           ", \"memory\": \"%s\", \"gpu\": \"%s\", \"runs\": %" PRId64 ", ",
           c->routine->name, precisions[c->precision], c->m, c->n, memories[c->memory], gpu,
           c->runs);
    print_json_score(c, &scores[0]);
    printf(", \"tasks\": {\"cpu\": %" PRId64 ", \"gpu\": %" PRId64 "}", scores[0].cpu_tasks,
           scores[0].gpu_tasks);
    printf(", \"emulated\": %.3g", scores[0].emulated);
    if (ranks_count() > 1)
        printf(", \"ranks\": %d, \"bytes_sent\": %" PRId64 ", \"peak_mib_per_rank\": %" PRId64,
               ranks_count(), scores[0].bytes_sent, scores[0].peak_memory);
    else
        printf(", \"extra_host_mib\": %" PRId64, scores[0].extra_memory);
    if (scores[0].extra_gpu_memory > 0)
        printf(", \"extra_gpu_mib\": %" PRId64, scores[0].extra_gpu_memory);
    if (c->peer != NO_PEER) {
        printf(", \"peer\": {\"name\": \"%s\", ", peers[c->peer]);
        print_json_score(c, &scores[1]);
        printf("}, \"speedup\": %.4g", scores[1].median / scores[0].median);
    }
    puts("}");
}

static void print_row(const char *name, const struct contest *c, const struct score *s)
{
    printf("%-9s %10.4g s %10.5g Gflop/s   first call %.3g s   scaled residual %.2g\n", name,
           s->median, gigaflops(c, s), s->first, s->residual);
}

static void print_text(const struct contest *c, const struct score scores[2], const char *gpu)
{
    printf("%s%s, %" PRId64 " x %" PRId64 ", %s memory, GPU: %s; median of %" PRId64 "; %" PRId64
           " CPU and %" PRId64 " GPU tasks\n",
           precisions[c->precision], c->routine->name, c->m, c->n, memories[c->memory], gpu,
           c->runs ? c->runs : 1, scores[0].cpu_tasks, scores[0].gpu_tasks);
    if (ranks_count() > 1)
        printf("%d ranks, %" PRId64 " bytes sent, at most %" PRId64 " MiB per rank\n",
               ranks_count(), scores[0].bytes_sent, scores[0].peak_memory);
    else
        printf("%" PRId64 " MiB of extra host memory\n", scores[0].extra_memory);
    if (scores[0].extra_gpu_memory > 0)
        printf("%" PRId64 " MiB of extra GPU memory\n", scores[0].extra_gpu_memory);
    print_row("tegula", c, &scores[0]);
    if (scores[0].emulated > 0)
        printf(
            "          %.0f%% emulated in 8-bit integers; the rate counts floating point's work\n",
            100 * scores[0].emulated);
    if (c->peer != NO_PEER) {
        print_row(peers[c->peer], c, &scores[1]);
        printf("speed-up  %10.3fx\n", scores[1].median / scores[0].median);
    }
}

static int hold(const struct contest *contest, struct score scores[2])
{
#ifdef HAVE_MPI
    if (ranks_count() > 1)
        return hold_cluster_contest(contest, scores);
#endif
    return hold_contest(contest, scores);
}

int main(int argc, char *argv[])
{
    struct request request = {.contest = {.routine = routines, .runs = 5, .peer_tile = 128},
                              .precision = D,
                              .peer = NO_PEER,
                              .common.print_help = print_help};
    struct score scores[2] = {{0}};
    ranks_start();
    int status = (int)ranks_largest(parse(argc, argv, &request));
    if (status || request.common.answered || (status = begin_work()) ||
        (status = request.sparse.routine ? hold_sparse_contest(&request.sparse)
                                         : hold(&request.contest, scores)))
        return finish(status);
    if (request.sparse.routine)
        return finish(end_work(request.common.json));
    const bool used_gpu =
        scores[0].gpu_tasks > 0 || request.peer == CUSOLVER || request.peer == CUBLAS;
    (request.common.json ? print_json : print_text)(&request.contest, scores,
                                                    used_gpu ? gpu_name() : "none");
    return finish(end_work(request.common.json));
}
