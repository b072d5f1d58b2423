#include "scheduler/datum.h"

#include "scheduler/replica.h"
#include "scheduler/residency.h"
#include "scheduler/runtime.h"
#include "scheduler/workers.h"

#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, datum) registry;

unsigned datum_home_node(const struct datum *datum)
{
    const struct memory memory = datum->home.memory;
    return memory_node_of_device(memory.kind == GPU_MEMORY ? device_of_ordinal(memory.ordinal)
                                                           : HOST);
}

void *datum_handle(struct datum *datum)
{
    if (datum->handle)
        return datum->handle;
    pthread_mutex_lock(&lock);
    if (!datum->handle) {
        starpu_data_handle_t handle = NULL;
        starpu_data_register(&handle, (int)datum_home_node(datum), &datum->home,
                             replica_operations());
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

static void sent(void *handle)
{
    arrived(handle);
    runtime_let_go();
}

void datum_send_home(struct datum *datum)
{
    void *handle = datum->handle;
    if (handle && starpu_memory_nodes_get_count() > 1 && atomic_exchange(&datum->written, false)) {
        runtime_hold();
        starpu_data_acquire_on_node_cb(handle, (int)datum_home_node(datum), STARPU_R, sent, handle);
    }
}

void datum_wait_home(struct datum *datum)
{
    void *handle = datum->handle;
    if (handle && starpu_data_acquire_on_node(handle, (int)datum_home_node(datum), STARPU_R) == 0)
        arrived(handle);
}

void datum_unregister(struct datum *datum, bool bring_home)
{
    void *handle = datum->handle;
    if (!handle || atomic_exchange(&datum->leaving, true))
        return;
    /* Its last tasks may yet bring it to a GPU. */
    if (starpu_memory_nodes_get_count() > 1 &&
        starpu_data_acquire_on_node(handle, STARPU_ACQUIRE_NO_NODE, STARPU_RW) == 0)
        starpu_data_release_on_node(handle, STARPU_ACQUIRE_NO_NODE);
    residency_forget(datum);
    datum->handle = NULL;
    datum->leaving = false;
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
