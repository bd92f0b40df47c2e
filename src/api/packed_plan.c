/* Packs a plan's choice, description and launches, and checks every number on the way back. */
#include "api/packed_plan.h"

#include "api/every_field.h"
#include "base/integer.h"
#include "runtime/kernel_cache.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PASSES = 4096, LEAST_TILE_BYTES = 256, LEAST_LAUNCH_BYTES = 128 };
static const int64_t MOST_BYTES = INT64_C(1) << 56; /* so that a workspace's parts can be added */

/* clang-format off */
#define LAUNCH_FIELDS(NUMBER, OTHER) \
    OTHER(name, "") OTHER(source, 0) OTHER(description, 0) NUMBER(first_pass) NUMBER(pass_count) \
    NUMBER(slot_count) NUMBER(parameter_count) NUMBER(constant_slots) OTHER(sums, {.first = 0}) \
    NUMBER(first_partial) NUMBER(blocks) NUMBER(threads) NUMBER(cluster) NUMBER(local_bytes) \
    NUMBER(count) NUMBER(early) OTHER(tables, 0) OTHER(table_bytes, 0) NUMBER(cleared_bytes)
#define LIST_FIELDS(NUMBER, OTHER) \
    OTHER(count, 0) NUMBER(sum_launches) OTHER(launches, 0) OTHER(scratch_bytes, {0}) \
    NUMBER(partial_bytes)
/* clang-format on */

WF_LISTS_EVERY_FIELD(LAUNCH_FIELDS, wf_launch);
WF_LISTS_EVERY_FIELD(LIST_FIELDS, wf_launch_list);

/* X(limit that a choice may lower, its least value) */
#define LOWERED_LIMITS(X)                                                                          \
    X(tile_bytes, LEAST_TILE_BYTES) X(chain_bytes, 0) X(threads, 1) X(cluster, 1)

#define PUT(field) wf_put_number(out, (int64_t)from->field);

/* A number that changes when it is stored is out of its field's range. */
#define GET_WITHIN(place, least, most)                                                             \
    {                                                                                              \
        int64_t number = wf_get_number(in, least, most);                                           \
        (place) = (__typeof__(place))number;                                                       \
        in->failed |= (int64_t)(place) != number;                                                  \
    }
#define GET(field) GET_WITHIN(to->field, 0, INT64_MAX)

/* ---- Packing ---- */

static void put_choice(wf_bytes *out, const wf_choice *from) {
#define PUT_LIMIT(field, least) PUT(limits.field)
    LOWERED_LIMITS(PUT_LIMIT)
    PUT(limits.spare_registers)
    for (int pass = 0; pass < WF_PICKED_PASSES; pass++)
        PUT(picks[pass])
}

static void put_launch(wf_bytes *out, const wf_launch *from) {
    LAUNCH_FIELDS(PUT, WF_SKIP_FIELD)
    PUT(sums.first)
    PUT(sums.count)
    wf_put_text(out, from->name);
    wf_put_text(out, from->source);
    wf_put_block(out, (wf_slice){from->tables, from->tables ? (size_t)from->table_bytes : 0});
}

static void put_launches(wf_bytes *out, const wf_launch_list *from) {
    LIST_FIELDS(PUT, WF_SKIP_FIELD)
    for (int slot = 0; slot < WF_SLOT_COUNT; slot++)
        PUT(scratch_bytes[slot])
    PUT(count)
    for (int i = 0; i < from->count; i++)
        put_launch(out, &from->launches[i]);
}

wf_bytes wf_pack_plan(const wefft_plan *plan, const wf_choice *choice,
                      const wf_launch_list *launches) {
    int64_t table_bytes = 0;
    for (int i = 0; i < launches->count; i++)
        table_bytes += launches->launches[i].table_bytes;
    bool has_launches = table_bytes <= WF_MOST_SHARED_TABLE_BYTES;
    wf_bytes out = {0};
    put_choice(&out, choice);
    wf_put_number(&out, has_launches);
    if (!has_launches)
        return out;
    wf_writer text = {0};
    wf_describe_passes(plan, &text);
    wf_put_number(&out, plan->passes.pass_count);
    wf_put_number(&out, wf_plan_traffic(plan));
    wf_put_text(&out, text.text && !text.failed ? text.text : "");
    out.failed |= text.failed;
    free(text.text);
    put_launches(&out, launches);
    return out;
}

/* ---- Unpacking ---- */

static void get_choice(wf_reader *in, const wf_limits *limits, wf_choice *to) {
    to->limits = *limits;
#define GET_LIMIT(field, least) GET_WITHIN(to->limits.field, least, limits->field)
    LOWERED_LIMITS(GET_LIMIT)
    GET(limits.spare_registers)
    for (int pass = 0; pass < WF_PICKED_PASSES; pass++)
        GET_WITHIN(to->picks[pass], 0, WF_PICKED_SHAPES - 1)
}

static void get_launch(wf_reader *in, wf_launch *to) {
    LAUNCH_FIELDS(GET, WF_SKIP_FIELD)
    GET(sums.first)
    GET(sums.count)
    const char *name = wf_get_text(in);
    in->failed |= strlen(name) >= sizeof to->name;
    if (!in->failed)
        memcpy(to->name, name, strlen(name) + 1);
    to->source = (char *)wf_get_text(in);
    wf_slice tables = wf_get_block(in);
    to->tables = tables.size ? (void *)tables.data : NULL;
    to->table_bytes = (int64_t)tables.size;
}

static bool suits_outline(const wf_launch *launch, const wf_unpacked_plan *plan,
                          const wf_pass_list *outline) {
    return launch->slot_count <= outline->slot_count &&
           launch->parameter_count <= outline->parameter_count &&
           (int64_t)launch->first_pass + launch->pass_count <= plan->pass_count &&
           launch->threads > 0 && launch->cluster > 0 &&
           launch->cleared_bytes <= plan->launches.scratch_bytes[WF_SCRATCH_B];
}

static void get_launches(wf_reader *in, const wf_pass_list *outline, wf_unpacked_plan *plan) {
    wf_launch_list *to = &plan->launches;
    LIST_FIELDS(GET, WF_SKIP_FIELD)
    for (int slot = 0; slot < WF_SLOT_COUNT; slot++)
        GET_WITHIN(to->scratch_bytes[slot], 0, MOST_BYTES)
    GET_WITHIN(
        to->count, 0,
        wf_min(2 * (int64_t)plan->pass_count + 1, (int64_t)in->rest.size / LEAST_LAUNCH_BYTES))
    to->launches = calloc((size_t)to->count + 1, sizeof *to->launches);
    in->failed |= !to->launches || to->sum_launches > to->count || to->partial_bytes > MOST_BYTES ||
                  (to->sum_launches > 0 && outline->sum_count == 0);
    for (int i = 0; i < to->count && to->launches && !in->failed; i++) {
        get_launch(in, &to->launches[i]);
        in->failed |= !suits_outline(&to->launches[i], plan, outline);
    }
}

bool wf_unpack_plan(wf_slice packed, const wf_limits *limits, const wf_pass_list *outline,
                    wf_unpacked_plan *plan) {
    wf_reader in = {.rest = packed};
    *plan = (wf_unpacked_plan){0};
    get_choice(&in, limits, &plan->choice);
    plan->has_launches = wf_get_number(&in, 0, 1);
    if (plan->has_launches) {
        plan->pass_count = (int)wf_get_number(&in, 0, MOST_PASSES);
        plan->traffic = wf_get_number(&in, INT64_MIN, INT64_MAX);
        plan->pass_text = wf_get_text(&in);
        get_launches(&in, outline, plan);
    }
    return wf_read_to_end(&in);
}
