/* tegula-simulate ROUTINE N PxQ [OPTION...] predicts a factorization on a machine that we do not
 * have. docs/cluster.md has the method and the options. */
#include "algorithms/families.h"
#include "algorithms/lu.h"
#include "algorithms/qr.h"
#include "scheduler/machine/cards.h"
#include "tests/simulation/events.h"
#include "tests/simulation/recorder.h"
#include "tiles/distribution.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct options {
    const char *routine;
    int64_t n, tile;
    struct grid grid;
    int gpus;
    double link, latency, core; /* bytes/s, seconds, and flop/s if a rank is one core */
    enum emulation emulation;
    bool is_tcp;
};

static bool parse(int argc, char *argv[], struct options *o)
{
    static const struct option options[] = {
        {"tile", required_argument, NULL, 't'}, {"gpus", required_argument, NULL, 'g'},
        {"link", required_argument, NULL, 'l'}, {"latency", required_argument, NULL, 'd'},
        {"core", required_argument, NULL, 'c'}, {"no-emulation", no_argument, NULL, 'e'},
        {"tcp", no_argument, NULL, 'p'},        {0}};
    for (int option = 0; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        const double value = optarg ? strtod(optarg, NULL) : 1;
        if (option == '?' || !(value > 0 && value < 1e15))
            return false;
        o->tile = option == 't' ? (int64_t)value : o->tile;
        o->gpus = option == 'g' ? (int)min64((int64_t)value, MAX_GPUS) : o->gpus;
        o->link = option == 'l' ? value : o->link;
        o->latency = option == 'd' ? value : o->latency;
        o->core = option == 'c' ? value : o->core;
        o->is_tcp = option == 'p' || o->is_tcp;
        o->emulation = option == 'e' ? EMULATE_NEVER : o->emulation;
    }
    if (argc - optind != 3)
        return false;
    char *cross = NULL;
    o->routine = argv[optind];
    o->n = strtoll(argv[optind + 1], NULL, 10);
    const long p = strtol(argv[optind + 2], &cross, 10),
               q = *cross == 'x' ? strtol(cross + 1, NULL, 10) : 0;
    o->grid = (struct grid){.p = (int)p, .q = (int)q};
    return o->n > 0 && p > 0 && q > 0 && p <= INT16_MAX / q && (o->gpus == 1 || p * q == 1) &&
           (!strcmp(o->routine, "potrf") || !strcmp(o->routine, "getrf") ||
            !strcmp(o->routine, "geqrf"));
}

static struct machine machine_of(const struct options *o)
{
    const struct data_sheet h100 = {90, 132, 1.98e9, 2.619e9, 5120, 2, 81920 * MEBIBYTE};
    struct machine m = {.devices = o->core > 0 ? 1 : 1 + o->gpus};
    m.device[HOST] =
        (struct device_model){1, {o->core, 2 * o->core}, 5e9, 25e9, 2e-6, .capacity = 0};
    for (int d = 1; d < m.devices; d++) {
        m.device[d] = gpu_model(h100);
        m.device[d].ordinal = d - 1;
        m.device[d].peer_link = fit_for(&m.device[d])->nvlink;
    }
    return m;
}

static void factor(struct graph *graph, const char *routine, struct view a)
{
    if (!strcmp(routine, "potrf"))
        potrf(graph, a);
    else if (!strcmp(routine, "getrf"))
        getrf(graph, PARTIAL, a, NO_INPUT);
    else
        geqrf_into(graph, a, (struct qr[]){make_qr(graph, a, choose_tree(graph, a))});
}

static bool record_all(struct options *o, const struct plan *plan, int ranks)
{
    int status = 0;
    struct storage *a = storage_create(&(struct layout){DOUBLE, o->n, o->n, plan->tiles},
                                       &(struct distribution){owner_on_grid, &o->grid}, &status);
    if (a)
        describe_owners(a);
    for (int rank = 0; rank < ranks && a && !status; rank++) {
        tegula_sequence seq;
        struct graph graph;
        sequence_init(&seq);
        graph_open(&graph, &seq);
        graph_start(&graph, plan, &plan->machine);
        record_rank(&graph, rank);
        factor(&graph, o->routine, view_of(a));
        graph_close(&graph);
        status = seq.abandoned;
        recorder_clear(a->tiles, a->mt * a->nt);
    }
    if (a)
        storage_release(a);
    return !status;
}

int main(int argc, char *argv[])
{
    struct options o = {.tile = AUTOMATIC,
                        .gpus = 1,
                        .link = 50e9,
                        .latency = 1e-3,
                        .emulation = EMULATE_IF_FASTER};
    if (!parse(argc, argv, &o)) {
        fputs("usage: tegula-simulate potrf|getrf|geqrf N PxQ [--tile N] [--gpus N] [--link "
              "BYTES/S]\n"
              "       [--latency SECONDS] [--core FLOP/S] [--no-emulation] [--tcp]\n",
              stderr);
        return 2;
    }
    const int ranks = o.grid.p * o.grid.q;
    const struct machine machine = machine_of(&o);
    const struct plan plan =
        plan_for(&machine, (struct settings){o.tile, o.emulation, false},
                 &(struct request){family_of(o.routine), DOUBLE, o.n, o.n,
                                   .ranks = ranks > 1 ? ranks : 0, .makes_matrix = true});
    recorder_open((struct simulated){ranks, &machine, o.link});
    const bool is_recorded = record_all(&o, &plan, ranks);
    const double seconds =
        is_recorded && messages_match()
            ? replay((int)max64(ranks, machine.devices),
                     ranks > 1 ? o.latency : machine.device[1].overhead, o.is_tcp)
            : -1;
    if (seconds < 0) {
        fprintf(stderr, "%s\n",
                !is_recorded       ? last_error()
                : messages_match() ? "the ranks wait for each other"
                                   : "the ranks' messages do not match");
        return 1;
    }
    const double devices = ranks * o.gpus;
    printf("%s n=%lld grid=%dx%d tile=%lld seconds=%.4g tflops_each=%.4g tasks=%lld messages=%lld "
           "gb_each=%.4g\n",
           o.routine, (long long)o.n, o.grid.p, o.grid.q, (long long)plan.tiles.nb, seconds,
           plan.flops / seconds / devices * 1e-12, (long long)tally.tasks,
           (long long)tally.messages, (double)tally.bytes / devices * 1e-9);
    return 0;
}
