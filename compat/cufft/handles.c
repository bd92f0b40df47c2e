/* Hands out the lowest free handle from 1 up: programs take 0 and -1 to mean no plan. */
#include "cufft/handles.h"

#include "cufft/result.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>

enum { FIRST_HANDLE = 1, FIRST_CAPACITY = 16 };

static cufft_plan **plans;
static int capacity;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool grow(void) {
    if (capacity > INT_MAX / 2)
        return false;
    int larger = capacity > 0 ? 2 * capacity : FIRST_CAPACITY;
    cufft_plan **moved = realloc(plans, (size_t)larger * sizeof(cufft_plan *));
    if (!moved)
        return false;
    for (int i = capacity; i < larger; i++)
        moved[i] = NULL;
    plans = moved;
    capacity = larger;
    return true;
}

cufftResult handle_add(cufft_plan *plan, cufftHandle *handle) {
    pthread_mutex_lock(&lock);
    cufftHandle unused = FIRST_HANDLE;
    while (unused < capacity && plans[unused])
        unused++;
    bool has_room = unused < capacity || grow();
    if (has_room) {
        plans[unused] = plan;
        *handle = unused;
    }
    pthread_mutex_unlock(&lock);
    return has_room ? CUFFT_SUCCESS : CUFFT_ALLOC_FAILED;
}

static cufftResult look_up(cufftHandle handle, bool remove, cufft_plan **plan) {
    pthread_mutex_lock(&lock);
    *plan = handle >= FIRST_HANDLE && handle < capacity ? plans[handle] : NULL;
    if (*plan && remove)
        plans[handle] = NULL;
    pthread_mutex_unlock(&lock);
    return *plan ? CUFFT_SUCCESS : REFUSE(CUFFT_INVALID_PLAN, "%d is not a handle", handle);
}

cufftResult handle_find(cufftHandle handle, cufft_plan **plan) {
    return look_up(handle, false, plan);
}

cufftResult handle_remove(cufftHandle handle, cufft_plan **plan) {
    return look_up(handle, true, plan);
}

cufftResult handle_find_made(cufftHandle handle, cufft_plan **plan) {
    TRY(handle_find(handle, plan));
    return is_made(*plan) ? CUFFT_SUCCESS
                          : REFUSE(CUFFT_INVALID_PLAN, "handle %d has not been planned", handle);
}
