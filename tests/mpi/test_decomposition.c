/* The box algebra, for up to 512 ranks and with no MPI. */
#include "mpi/grid.h"
#include "mpi/region.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { MOST_PARTS = 512, X = 1, Y = 2, Z = 4 };

typedef struct setup {
    wefft_problem problem;
    wefft_box in[MOST_PARTS], out[MOST_PARTS];
    wm_route route;
} setup;

static setup *set_up(wefft_kind kind, const int64_t shape[3], uint32_t whole_in, uint32_t whole_out,
                     int parts) {
    setup *made = calloc(1, sizeof *made);
    made->problem = (wefft_problem){WEFFT_PROBLEM_INIT, .kind = kind, .rank = 3,
                                    .shape = {shape[0], shape[1], shape[2]}};
    for (wm_side side = WM_BEFORE; side <= WM_AFTER; side++) {
        wm_domain domain = wm_domain_of(&made->problem, side, parts);
        wm_grid grid = wm_propose_grid(&domain, side == WM_BEFORE ? whole_in : whole_out);
        for (int part = 0; part < parts; part++)
            (side == WM_BEFORE ? made->in : made->out)[part] = wm_grid_box(&domain, grid, part);
    }
    assert_int_equal(wm_find_route(&made->problem, parts, made->in, made->out, &made->route),
                     WEFFT_OK);
    return made;
}

static void tear_down(setup *made) {
    wm_free_route(&made->route);
    free(made);
}

static wm_schedule *schedule_of(const setup *made, int part, wm_tuning tuning) {
    wm_schedule *schedule = calloc(1, sizeof *schedule);
    schedule->route = &made->route;
    schedule->problem = &made->problem;
    schedule->part = part;
    schedule->tuning = tuning;
    schedule->op_places = made->route.turn < 0 ? 0 : 1U << WEFFT_AT_SPECTRUM;
    assert_int_equal(wm_make_schedule(schedule), WEFFT_OK);
    return schedule;
}

static void drop(wm_schedule *schedule) {
    wm_free_schedule(schedule);
    free(schedule);
}

static void check_stage(const wm_route *route, int stage) {
    static wefft_box boxes[MOST_PARTS];
    const wm_domain *domain = route->stages[stage].real_in ? &route->real : &route->complex;
    for (int part = 0; part < domain->parts; part++)
        boxes[part] = wm_stage_box(route, stage, WM_BEFORE, part);
    for (int part = 0; part < domain->parts; part += 1 + domain->parts / 8)
        assert_int_equal(wm_check_tiling(domain, boxes, part, "stage"), WEFFT_OK);
    assert_int_equal(route->stages[stage].axes & ~wm_whole_axes(domain, boxes), 0);
    if (stage > 0)
        assert_int_equal(route->stages[stage].real_in, route->stages[stage - 1].real_out);
}

static const int64_t SHAPES[][3] = {{64, 64, 64}, {64, 64, 1}, {3, 50, 21}, {100, 7, 36}};
static const wefft_kind KINDS[] = {WEFFT_C2C, WEFFT_R2C, WEFFT_C2R, WEFFT_R2C2R, WEFFT_C2C2C};
static const uint32_t WHOLE[] = {0, X, Y, Z, Y | Z, X | Y, X | Z};

static setup *set_up_by_number(int number, int parts) {
    return set_up(KINDS[number % 5], SHAPES[number % 4], WHOLE[number % 7], WHOLE[number / 7 % 7],
                  parts);
}

static void stages_tile_the_array_and_do_each_axis_once(void **state) {
    (void)state;
    for (int number = 0; number < 2 * MOST_PARTS; number++) {
        int parts = number % MOST_PARTS + 1;
        setup *made = set_up_by_number(number, parts);
        const wm_route *route = &made->route;
        uint32_t out = 0, back = 0;
        for (int stage = 0; stage < route->stage_count; stage++) {
            const wm_stage *next = &route->stages[stage];
            check_stage(route, stage);
            out += next->returning ? 0 : next->axes;
            back += next->returning || next->turns ? next->axes : 0;
        }
        assert_int_equal(out, X | Y | Z);
        assert_int_equal(back, route->turn < 0 ? 0 : X | Y | Z);
        for (int part = 0; part < parts; part++) {
            wefft_box first = wm_stage_box(route, 0, WM_BEFORE, part);
            wefft_box last = wm_stage_box(route, route->stage_count - 1, WM_AFTER, part);
            assert_memory_equal(&first, &made->in[part], sizeof first);
            assert_memory_equal(&last, &made->out[part], sizeof last);
        }
        tear_down(made);
    }
}

static void routes_take_the_fewest_exchanges(void **state) {
    (void)state;
    static const struct {
        wefft_kind kind;
        uint32_t in, out;
        int parts, exchanges;
    } ROWS[] = {{WEFFT_C2C, Z, Z, 1, 0},    {WEFFT_R2C2R, Z, Z, 1, 0}, {WEFFT_C2C, Z, X, 8, 1},
                {WEFFT_R2C, Z, X, 8, 1},    {WEFFT_C2R, X, Z, 8, 1},   {WEFFT_C2C, Z, Z, 8, 2},
                {WEFFT_R2C2R, Z, Z, 8, 2},  {WEFFT_C2C, Z, X, 256, 2}, {WEFFT_C2C, Z, Z, 256, 3},
                {WEFFT_R2C2R, Z, Z, 256, 4}};
    for (size_t i = 0; i < sizeof ROWS / sizeof *ROWS; i++) {
        setup *made = set_up(ROWS[i].kind, SHAPES[0], ROWS[i].in, ROWS[i].out, ROWS[i].parts);
        assert_int_equal(made->route.stage_count - 1, ROWS[i].exchanges);
        tear_down(made);
    }
}

static void check_pair(const wm_messages *sends, int sender, const wm_messages *receives,
                       int receiver) {
    for (int sent = 0, received = 0;; sent++, received++) {
        while (sent < sends->count && sends->list[sent].peer != receiver)
            sent++;
        while (received < receives->count && receives->list[received].peer != sender)
            received++;
        assert_int_equal(sent == sends->count, received == receives->count);
        if (sent == sends->count)
            return;
        assert_int_equal(sends->list[sent].from_ring, receives->list[received].from_ring);
        assert_memory_equal(&sends->list[sent].piece, &receives->list[received].piece,
                            sizeof(wefft_box));
    }
}

static void check_cover(const wm_messages *messages, const wm_array *array, int64_t limit) {
    int64_t total = 0;
    for (int i = 0; i < messages->count; i++) {
        int64_t volume = wm_volume(3, &messages->list[i].piece);
        assert_in_range(volume * array->element_bytes, 1, limit);
        total += volume;
    }
    assert_int_equal(total, wm_volume(3, &array->box));
}

static void both_ends_find_the_same_messages(void **state) {
    (void)state;
    const wm_tuning lowered = {.chunk_bytes = 4096, .message_bytes = 3000};
    for (int parts = 2; parts <= MOST_PARTS; parts += 1 + parts / 16) {
        setup *made = set_up_by_number(parts, parts);
        wm_schedule *first = schedule_of(made, 0, lowered);
        for (int part = 0; part < parts; part += 1 + part) {
            wm_schedule *other = schedule_of(made, part, lowered);
            for (int stage = 0; stage + 1 < made->route.stage_count; stage++) {
                const wm_step *step = &other->steps[stage];
                check_pair(&step->sends, part, &first->steps[stage].receives, 0);
                check_pair(&first->steps[stage].sends, 0, &step->receives, part);
                check_cover(&step->sends, &step->result, lowered.message_bytes);
                check_cover(&step->receives, &step->landing, lowered.message_bytes);
            }
            drop(other);
        }
        drop(first);
        tear_down(made);
    }
}

static void huge_arrays_keep_within_the_limits(void **state) {
    (void)state;
    for (int number = 0; number < 5 * 7; number++) {
        int parts = 2 + number * number % 37;
        setup *made = set_up(KINDS[number % 5], (int64_t[]){number % 2 ? 40 : 4096, 4096, 4096},
                             WHOLE[number % 7], WHOLE[number / 5], parts);
        wm_tuning tuning = wm_usual_tuning(true);
        wm_schedule *schedule = schedule_of(made, number % parts, tuning);
        assert_true(schedule->bytes[WM_SCRATCH_A] <= schedule->largest_box_bytes);
        assert_true(schedule->bytes[WM_SCRATCH_B] <= schedule->largest_box_bytes);
        assert_true(schedule->bytes[WM_RING] <= WM_RING_SLOTS * wm_slot_limit(tuning));
        for (const wm_step *step = schedule->steps;
             step + 1 < schedule->steps + made->route.stage_count; step++)
            check_cover(&step->sends, &step->result, INT32_MAX);
        drop(schedule);
        tear_down(made);
    }
}

static void each_peers_share_of_a_slab_is_one_range(void **state) {
    (void)state;
    setup *made = set_up(WEFFT_R2C, (int64_t[]){96, 90, 100}, Z, Z, 3);
    wm_schedule *schedule = schedule_of(made, 1, wm_usual_tuning(false));
    for (const wm_step *step = schedule->steps; step < schedule->steps + 2; step++) {
        assert_true(step->chunks.count > 1);
        for (int i = 0; step->sends.list[i].chunk == 0; i++) {
            wm_region region =
                wm_region_of(3, &step->result, &step->sends.list[i].piece, step->order);
            assert_int_equal(region.depth, 0);
        }
    }
    drop(schedule);
    tear_down(made);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stages_tile_the_array_and_do_each_axis_once),
        cmocka_unit_test(routes_take_the_fewest_exchanges),
        cmocka_unit_test(both_ends_find_the_same_messages),
        cmocka_unit_test(huge_arrays_keep_within_the_limits),
        cmocka_unit_test(each_peers_share_of_a_slab_is_one_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
