#include "mpi/transport.h"

#include "scheduler/data/datum.h"

#include <sched.h>
#include <starpu_mpi.h>
#include <stdatomic.h>
#include <stdio.h>

static struct transport transport;
static struct transport_hooks library;
static MPI_Comm for_tiles, for_votes;

static void give_up(const char *why)
{
    fprintf(stderr, "tegula: rank %d ends the job: %s\n", transport.rank, why);
    MPI_Abort(for_votes, 3);
}

static void doze(long microseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = 1000 * microseconds}, NULL);
}

/* MPI's own wait would spin on a core that a worker needs. */
static void gather(const void *mine, void *all, int bytes)
{
    MPI_Request request = MPI_REQUEST_NULL;
    int error = MPI_Iallgather(mine, bytes, MPI_BYTE, all, bytes, MPI_BYTE, for_votes, &request);
    for (int done = 0, tries = 0;
         !error && !(error = MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE)) && !done;
         tries += tries < 1000)
        if (tries > 20)
            doze(tries / 2);
    if (MPI_Wait(&request, MPI_STATUS_IGNORE) || error)
        give_up("the other ranks cannot be reached");
}

/* StarPU-MPI's thread polls without a pause while a message is outstanding, which would cost each
 * rank a core. So meanwhile the rank sends itself a beat, whose arrival makes that thread doze
 * unless tiles are moving. Shortly after a tile it does not doze if a core is idle anyway: the
 * rank then waits for the next, and a large one moves only while both its ends poll. */
static struct {
    starpu_data_handle_t from, to;
    char bytes[2];
    pthread_mutex_t lock;
    int64_t outstanding;
    bool enabled, beating;
    atomic_bool busy;
    double last_arrival;
} pace = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void on_beat(void *unused);

static void beat(void)
{
    starpu_mpi_irecv_detached(pace.to, transport.rank, 0, for_tiles, on_beat, NULL);
    starpu_mpi_isend_detached(pace.from, transport.rank, 0, for_tiles, NULL, NULL);
}

static void doze_unless_needed(void)
{
    const double LULL = 0.02; /* seconds */
    if (atomic_exchange(&pace.busy, false)) {
        pace.last_arrival = seconds_now();
        return;
    }
    const int idle = library.idle_cores();
    if (idle < 1 || seconds_now() - pace.last_arrival > LULL)
        doze(idle < 0 ? 1500 : 100);
    else
        sched_yield(); /* there may be more ranks than cores */
}

static void on_beat(void *unused)
{
    (void)unused;
    doze_unless_needed();
    pthread_mutex_lock(&pace.lock);
    const bool again = pace.beating = pace.outstanding > 0;
    pthread_mutex_unlock(&pace.lock);
    if (again)
        beat();
}

static void count_message(int change)
{
    pthread_mutex_lock(&pace.lock);
    pace.outstanding += change;
    const bool begins = pace.enabled && !pace.beating && change > 0;
    pace.beating = pace.beating || begins;
    pthread_mutex_unlock(&pace.lock);
    if (begins)
        beat();
}

static void arrived(void *argument)
{
    pace.busy = true;
    count_message(-1);
    library.done(argument);
}

/* A synchronous send waits for its receiver, who therefore never has to buffer a tile that came
 * early. */
static void send_tile(void *handle, int rank, int64_t tag, void *argument)
{
    count_message(1);
    if (starpu_mpi_issend_detached(handle, rank, tag, for_tiles, arrived, argument) != 0)
        give_up("a tile cannot be sent");
}

static void receive_tile(void *handle, int rank, int64_t tag, void *argument)
{
    count_message(1);
    if (starpu_mpi_irecv_detached(handle, rank, tag, for_tiles, arrived, argument) != 0)
        give_up("a tile cannot be received");
}

/* MPI counts in an int, and multiplies a vector's two counts in one. So a tile goes as columns, and
 * a column as entries. */
static int make_datatype(starpu_data_handle_t handle, unsigned node, MPI_Datatype *type)
{
    const struct buffer *b = starpu_data_get_interface_on_node(handle, node);
    MPI_Datatype entry = MPI_DATATYPE_NULL, column = MPI_DATATYPE_NULL;
    return MPI_Type_contiguous((int)b->entry_size, MPI_BYTE, &entry) ||
           MPI_Type_contiguous((int)b->rows, entry, &column) ||
           MPI_Type_create_hvector((int)b->cols, 1, b->ld * b->entry_size, column, type) ||
           MPI_Type_commit(type) || MPI_Type_free(&column) || MPI_Type_free(&entry);
}

static void free_datatype(MPI_Datatype *type)
{
    MPI_Type_free(type);
}

static bool start(struct transport_hooks hooks)
{
    library = hooks;
    if (starpu_mpi_init_comm(NULL, NULL, 0, for_tiles) != 0)
        return false;
    starpu_mpi_interface_datatype_node_register(hooks.interface_id, make_datatype, free_datatype);
    starpu_variable_data_register(&pace.from, STARPU_MAIN_RAM, (uintptr_t)&pace.bytes[0], 1);
    starpu_variable_data_register(&pace.to, STARPU_MAIN_RAM, (uintptr_t)&pace.bytes[1], 1);
    pace.enabled = !hooks.tracing; /* the beats would bury the tiles' messages */
    return true;
}

static void stop(void)
{
    for (bool beating = true; beating; doze(100)) {
        pthread_mutex_lock(&pace.lock);
        beating = pace.beating;
        pthread_mutex_unlock(&pace.lock);
    }
    starpu_data_unregister(pace.from);
    starpu_data_unregister(pace.to);
    starpu_mpi_shutdown_comm(for_tiles);
}

const struct transport *transport_open(MPI_Comm comm)
{
    int likeness = MPI_UNEQUAL;
    transport = (struct transport){.gather = gather,
                                   .start = start,
                                   .stop = stop,
                                   .send = send_tile,
                                   .receive = receive_tile,
                                   .give_up = give_up};
    if (MPI_Comm_dup(comm, &for_tiles) || MPI_Comm_dup(comm, &for_votes) ||
        MPI_Comm_rank(comm, &transport.rank) || MPI_Comm_size(comm, &transport.size) ||
        MPI_Comm_compare(comm, MPI_COMM_WORLD, &likeness))
        return NULL;
    transport.is_world = likeness == MPI_IDENT || likeness == MPI_CONGRUENT;
    return &transport;
}

void transport_close(void)
{
    MPI_Comm_free(&for_tiles);
    MPI_Comm_free(&for_votes);
}
