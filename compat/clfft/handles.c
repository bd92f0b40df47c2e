/* Numbers plans from 1 and never reuses a number, so a stale handle cannot reach a later plan. */
#include "clfft/handles.h"

#include "clfft/opencl.h"
#include "clfft/status.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct entry {
    clfft_plan plan; /* first, so that its address is the entry's */
    clfftPlanHandle handle;
    pthread_mutex_t lock;
    atomic_int holders; /* the table, and each call in progress */
} entry;

static entry **entries; /* in the order of their handles */
static size_t entry_count;
static clfftPlanHandle last_handle;
static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;

static void let_go(entry *held) {
    if (atomic_fetch_sub(&held->holders, 1) > 1)
        return;
    plan_unbake(&held->plan);
    context_release(held->plan.context);
    pthread_mutex_destroy(&held->lock);
    free(held);
}

static bool append(entry *added, clfftPlanHandle *handle) {
    pthread_mutex_lock(&table_lock);
    entry **grown = realloc(entries, (entry_count + 1) * sizeof(entry *));
    if (grown) {
        entries = grown;
        entries[entry_count++] = added;
        *handle = added->handle = ++last_handle;
    }
    pthread_mutex_unlock(&table_lock);
    return grown != NULL;
}

clfftStatus handle_add(cl_context context, const plan_settings *settings, clfftPlanHandle *handle) {
    TRY(context_retain(context));
    entry *added = malloc(sizeof *added);
    if (added) {
        *added = (entry){.plan = {.context = context, .settings = *settings},
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .holders = 1};
        if (append(added, handle))
            return CLFFT_SUCCESS;
    }
    free(added);
    context_release(context);
    return CLFFT_OUT_OF_HOST_MEMORY;
}

static int compare_handles(const void *wanted, const void *slot) {
    clfftPlanHandle a = *(const clfftPlanHandle *)wanted, b = (*(entry *const *)slot)->handle;
    return (a > b) - (a < b);
}

/* The caller gets a hold on the entry: a new one, or the table's if it is removed. */
static clfftStatus take_hold(clfftPlanHandle handle, bool remove, entry **held) {
    pthread_mutex_lock(&table_lock);
    entry **slot =
        entries ? bsearch(&handle, entries, entry_count, sizeof(entry *), compare_handles) : NULL;
    *held = slot ? *slot : NULL;
    if (slot && remove) {
        entry_count--;
        memmove(slot, slot + 1, (size_t)(entries + entry_count - slot) * sizeof(entry *));
    } else if (slot) {
        atomic_fetch_add(&(*slot)->holders, 1);
    }
    pthread_mutex_unlock(&table_lock);
    return *held ? CLFFT_SUCCESS : REFUSE(CLFFT_INVALID_PLAN, "%zu is not a handle", handle);
}

clfftStatus handle_lock(clfftPlanHandle handle, clfft_plan **plan) {
    entry *held = NULL;
    TRY(take_hold(handle, false, &held));
    pthread_mutex_lock(&held->lock);
    *plan = &held->plan;
    return CLFFT_SUCCESS;
}

void handle_unlock(clfft_plan *plan) {
    entry *held = (entry *)plan;
    pthread_mutex_unlock(&held->lock);
    let_go(held);
}

clfftStatus handle_settings(clfftPlanHandle handle, plan_settings *settings) {
    clfft_plan *plan = NULL;
    TRY(handle_lock(handle, &plan));
    *settings = plan->settings;
    handle_unlock(plan);
    return CLFFT_SUCCESS;
}

clfftStatus handle_remove(clfftPlanHandle handle) {
    entry *held = NULL;
    TRY(take_hold(handle, true, &held));
    let_go(held);
    return CLFFT_SUCCESS;
}

void handle_remove_all(void) {
    pthread_mutex_lock(&table_lock);
    while (entry_count > 0)
        let_go(entries[--entry_count]);
    free(entries);
    entries = NULL;
    pthread_mutex_unlock(&table_lock);
}
