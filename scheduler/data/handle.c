#include "scheduler/data/handle.h"

#include "scheduler/data/nodes.h"
#include "scheduler/data/replica.h"
#include "scheduler/data/residency.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, datum) registry;

void *datum_handle(struct datum *datum)
{
    if (datum->handle)
        return datum->handle;
    pthread_mutex_lock(&lock);
    if (!datum->handle) {
        starpu_data_handle_t handle = NULL;
        starpu_data_register(&handle, home_node(datum), &datum->home, replica_operations());
        starpu_data_set_name(handle, "tile"); /* Paje's tools reject a transfer without a name */
        starpu_data_set_coordinates(handle, 2, datum->home.i, datum->home.j);
        LIST_INSERT_HEAD(&registry, datum, registered);
        datum->handle = handle;
    }
    pthread_mutex_unlock(&lock);
    return datum->handle;
}

static void arrived(void *handle)
{
    starpu_data_release_on_node(handle, starpu_data_get_home_node(handle));
}

void datum_send_home(struct datum *datum)
{
    void *handle = datum->handle;
    if (handle && starpu_memory_nodes_get_count() > 1 && atomic_exchange(&datum->written, false))
        starpu_data_acquire_on_node_cb(handle, home_node(datum), STARPU_R, arrived, handle);
}

static void post(void *semaphore)
{
    sem_post(semaphore);
}

/* StarPU's blocking acquire leaves its wait to whichever thread frees the handle, and that may be
 * one which the transfer needs. A worker must not wait at all. */
static void wait_for(void *handle, int node, enum starpu_data_access_mode mode)
{
    sem_t acquired;
    if (!handle || starpu_worker_get_id() >= 0)
        return;
    sem_init(&acquired, 0, 0);
    if (starpu_data_acquire_on_node_cb(handle, node, mode, post, &acquired) == 0) {
        while (sem_wait(&acquired) != 0) /* a signal's handler has run */
            ;
        starpu_data_release_on_node(handle, node);
    }
    sem_destroy(&acquired);
}

void datum_wait_home(struct datum *datum)
{
    wait_for(datum->handle, home_node(datum), STARPU_R);
}

void datum_wait_idle(struct datum *datum)
{
    wait_for(datum->handle, STARPU_ACQUIRE_NO_NODE, STARPU_RW);
}

void datum_unregister(struct datum *datum, bool bring_home)
{
    void *handle = datum->handle;
    if (!handle)
        return;
    if (starpu_memory_nodes_get_count() > 1) /* its last tasks may yet bring it to a GPU */
        datum_wait_idle(datum);
    residency_forget(datum);
    datum->handle = NULL;
    pthread_mutex_lock(&lock);
    LIST_REMOVE(datum, registered);
    pthread_mutex_unlock(&lock);
    if (bring_home)
        starpu_data_unregister(handle);
    else
        starpu_data_unregister_no_coherency(handle);
}

void datum_unregister_all(bool bring_home)
{
    while (!LIST_EMPTY(&registry))
        datum_unregister(LIST_FIRST(&registry), bring_home);
}
