/* Makes a subject's arrays, runs it, and compares its results. */
#include "stress/station.h"

#include "api/device.h"
#include "api/sample.h"
#include "runtime/memory_cache.h"
#include "stress/sabotage.h"
#include "verify/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int64_t scalar_count(const station *self) {
    return array_scalars(self->where) + SUM_ROOM;
}

static bool is_double(const station *self) {
    return self->where->subject->precision == WEFFT_F64;
}

static double result_at(const station *self, int64_t i) {
    return is_double(self) ? ((double *)self->result)[i] : ((float *)self->result)[i];
}

static wefft_buffer random_array(const station *self, random_stream *random) {
    for (int64_t i = 0; i < scalar_count(self); i++) {
        if (is_double(self))
            ((double *)self->result)[i] = random_signed(random);
        else
            ((float *)self->result)[i] = (float)random_signed(random);
    }
    wefft_buffer array;
    REQUIRE_OK(wefft_alloc(self->where->device, self->bytes, &array));
    REQUIRE_OK(wefft_upload(self->where->device, array, self->result, self->bytes));
    return array;
}

station station_create(const scene *where, uint64_t seed) {
    station self = {.where = where, .seed = seed};
    random_stream random = {.seed = seed};
    self.bytes = scalar_count(&self) * bytes_per_scalar(where);
    self.blank = memset(allocate(self.bytes, 1), 0xFF, (size_t)self.bytes);
    self.result = allocate(self.bytes, 1);
    self.in = random_array(&self, &random);
    self.spare = random_array(&self, &random);
    REQUIRE_OK(wefft_alloc(where->device, self.bytes, &self.out));
    return self;
}

void station_destroy(station *self) {
    wefft_free(self->where->device, self->in);
    wefft_free(self->where->device, self->spare);
    wefft_free(self->where->device, self->out);
    free(self->blank);
    free(self->result);
}

wefft_status station_clear(const station *self) {
    return wefft_upload(self->where->device, self->out, self->blank, self->bytes);
}

wefft_status station_execute(const station *self, void *plan, wefft_args args) {
    args.size = sizeof args;
    args.in = self->in;
    args.out = self->out;
    return self->where->subject->calls->execute(self->where, plan, args, self->spare);
}

wefft_status station_fetch(const station *self, void *queue) {
    wefft_device *device = self->where->device;
    wefft_status status = wefft_wait(device, queue);
    return status ? status : wefft_download(device, self->result, self->out, self->bytes);
}

uint64_t station_checksum(const station *self) {
    return wf_checksum((wf_slice){self->result, (size_t)self->bytes});
}

wefft_status scene_open(scene *where) {
    const subject_calls *calls = where->subject->calls;
    return calls->create_basis ? calls->create_basis(where) : WEFFT_OK;
}

void scene_close(scene *where) {
    if (where->subject->calls->destroy_basis)
        where->subject->calls->destroy_basis(where);
    where->basis = NULL;
}

void station_run_afresh(const station *self) {
    const subject_calls *calls = self->where->subject->calls;
    void *plan = NULL;
    REQUIRE_OK(calls->create(self->where, &plan));
    REQUIRE_OK(station_clear(self));
    REQUIRE_OK(station_execute(self, plan, (wefft_args){0}));
    REQUIRE_OK(station_fetch(self, NULL));
    calls->destroy(plan);
}

/* Both must have left the same places unwritten, and not all of them. */
static double relative_distance(const station *self, const station *model) {
    double error = 0, norm = 0;
    for (int64_t i = 0; i < scalar_count(self); i++) {
        double actual = result_at(self, i), expected = result_at(model, i);
        if (isnan(actual) && isnan(expected))
            continue;
        error += (actual - expected) * (actual - expected);
        norm += expected * expected;
    }
    return sqrt(error / norm);
}

/* WEFFT_PRODUCTS may ask for the device's BLAS, and the host need not have one. */
static void run_without_blas(const station *self) {
    char asked[16];
    snprintf(asked, sizeof asked, "%s", getenv("WEFFT_PRODUCTS") ? getenv("WEFFT_PRODUCTS") : "");
    REQUIRE(setenv("WEFFT_PRODUCTS", "own", 1) == 0);
    station_run_afresh(self);
    REQUIRE(setenv("WEFFT_PRODUCTS", asked, 1) == 0);
}

bool station_agrees_with_cpu(const station *self) {
    const subject *tested = self->where->subject;
    if (strstr(wefft_device_description(self->where->device), "idle card"))
        return true;
    subject native = *tested;
    if (tested->calls->is_foreign && tested->kind != NO_NATIVE_KIND)
        native.calls = &TRANSFORM;
    scene on_cpu = {.subject = &native, .shape = self->where->shape};
    REQUIRE_OK(scene_open(&on_cpu));
    station model = station_create(&on_cpu, self->seed);
    run_without_blas(&model);
    double distance = relative_distance(self, &model);
    station_destroy(&model);
    scene_close(&on_cpu);
    bool agrees = distance <= (is_double(self) ? 1e-14 : 5e-6);
    if (!agrees)
        printf("FAILED %s: it differs from the CPU's result by %g\n", tested->name, distance);
    return agrees;
}

static void keep(wf_gpu *gpu, void *value) {
    (void)gpu, (void)value;
}

/* The newest entry, which claims all the other room. If it is over the cap, it goes too. */
static void add_ballast(wf_gpu *gpu, char *name, int64_t bytes) {
    wf_cached *ballast = NULL;
    while (wf_cache_claim(gpu, &(wf_bytes){name, .size = strlen(name)}, true, &ballast) != WEFFT_OK)
        REQUIRE(take_victim());
    if (!ballast->value)
        wf_cache_fill(gpu, ballast, name, bytes, keep);
    wf_cache_release(gpu, ballast);
}

void squeeze_cache(wefft_device *device) {
    if (device->gpu)
        add_ballast(device->gpu, "most", WF_IDLE_BYTES - SQUEEZED_CACHE_BYTES);
}

void empty_cache(wefft_device *device) {
    if (device->gpu)
        add_ballast(device->gpu, "all", WF_IDLE_BYTES);
}
