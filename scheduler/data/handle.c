#include "scheduler/data/handle.h"

#include "scheduler/data/nodes.h"
#include "scheduler/data/replica.h"
#include "scheduler/data/residency.h"

#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, datum) registry;

static int home_node(const struct datum *datum)
{
    return (int)memory_node_of_device(device_of_memory(datum->home.memory));
}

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

void datum_wait_home(struct datum *datum)
{
    void *handle = datum->handle;
    if (handle && starpu_data_acquire_on_node(handle, home_node(datum), STARPU_R) == 0)
        arrived(handle);
}

void datum_wait_idle(struct datum *datum)
{
    void *handle = datum->handle;
    if (handle && starpu_data_acquire_on_node(handle, STARPU_ACQUIRE_NO_NODE, STARPU_RW) == 0)
        starpu_data_release_on_node(handle, STARPU_ACQUIRE_NO_NODE);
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
