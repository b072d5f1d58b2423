/* tegula-submission P TILES times one rank of a P x P grid as it submits a Cholesky of TILES x
 * TILES tiles to StarPU. The other ranks do not exist, so its messages end at once. */
#include "api/bridge.h"
#include "scheduler/cluster/cluster.h"
#include "scheduler/machine/share.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct transport transport;
static struct transport_hooks library;

/* All ranks answer alike, but each is on a node of its own. */
static void gather(const void *mine, void *all, int bytes)
{
    for (int rank = 0; rank < transport.size; rank++) {
        memcpy((char *)all + (size_t)rank * (size_t)bytes, mine, (size_t)bytes);
        if (bytes == sizeof(struct rank_hardware))
            ((struct rank_hardware *)all)[rank].node += (uint64_t)(rank - transport.rank);
    }
}

static bool start(struct transport_hooks hooks)
{
    library = hooks;
    return true;
}

static void stop(void) {}

static void pass(void *handle, int rank, int64_t tag, void *argument)
{
    (void)handle, (void)rank, (void)tag;
    library.done(argument);
}

static void give_up(const char *why)
{
    fprintf(stderr, "%s\n", why);
    exit(3);
}

static double own_seconds(void)
{
    struct timespec t;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

int main(int argc, char *argv[])
{
    const int p = argc == 3 ? (int)strtol(argv[1], NULL, 10) : 0;
    const int64_t tiles = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    tegula_matrix *A = NULL;
    tegula_sequence *seq = NULL;
    if (p < 2 || p > 100 || tiles < 1) {
        fputs("usage: tegula-submission P TILES\n", stderr);
        return 2;
    }
    transport =
        (struct transport){p * p - 2, p * p, false, gather, start, stop, pass, pass, give_up};
    if (cluster_join(&transport) || tegula_sequence_create(&seq) ||
        tegula_get_bridge()->create(&A, TEGULA_DOUBLE, 2 * tiles, 2 * tiles, 2, 2, p, p))
        give_up(tegula_last_error());
    const double before = own_seconds();
    const int status = tegula_potrf(seq, TEGULA_LOWER, A);
    printf("%.3f s of this thread's time\n", own_seconds() - before);
    return tegula_sequence_destroy(seq) || status || tegula_matrix_destroy(A) || cluster_leave();
}
