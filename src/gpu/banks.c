/* Pads the tile's digits in local memory, and orders each middle phase's threads, so that the
 * threads of a warp meet in as few banks as possible. The conflicts are counted, not guessed: a
 * padding that suits 256 harms 243. */
#include "base/integer.h"
#include "gpu/schedule.h"

/* One access serves this many bytes, each from its own bank. */
enum { BANK_ROW_BYTES = 128, MAX_GROUP = 16 };

/* Groups of threads examined in each phase, and rounds of improvement: more take longer to plan. */
enum { SAMPLED_GROUPS = 12, SWEEPS = 2, MAX_ORDERS = 3 };

/* Conflicts are worth avoiding at this price: one extra access in a hundred per 4% of padding. */
static const double PADDING_PRICE = 0.25;

typedef struct layout {
    const wf_schedule *kernel;
    int group;             /* threads served by one access */
    wf_digit_list nesting; /* innermost first */
    int extents[WF_MAX_DIGITS], padding[WF_MAX_DIGITS], strides[WF_MAX_DIGITS];
    int points;
} layout;

static void place_digits(layout *tile) {
    int span = 1;
    for (int i = 0; i < tile->nesting.count; i++) {
        int digit = tile->nesting.digits[i];
        tile->strides[digit] = span + tile->padding[digit];
        span = tile->strides[digit] * tile->extents[digit];
    }
    tile->points = span;
}

static int worst_bank(const layout *tile, const wf_phase *phase, const wf_digit_list *order,
                      int first_item) {
    int coordinates[WF_MAX_DIGITS], hits[MAX_GROUP] = {0};
    int place = 0, worst = 0;
    for (int i = 0, rest = first_item; i < order->count; i++) {
        coordinates[i] = rest % phase->extents[order->digits[i]];
        rest /= phase->extents[order->digits[i]];
        place += coordinates[i] * tile->strides[order->digits[i]];
    }
    for (int item = first_item; item < first_item + tile->group && item < phase->items; item++) {
        int count = ++hits[place & (tile->group - 1)];
        worst = count > worst ? count : worst;
        for (int i = 0; i < order->count; i++) {
            int digit = order->digits[i];
            place += tile->strides[digit];
            if (++coordinates[i] < phase->extents[digit])
                break;
            place -= coordinates[i] * tile->strides[digit];
            coordinates[i] = 0;
        }
    }
    return worst;
}

/* Accesses per group of threads: 1 without conflicts. */
static double conflicts(const layout *tile, const wf_phase *phase, const wf_digit_list *order) {
    int groups = (int)wf_min(SAMPLED_GROUPS, wf_ceil_div(phase->items, tile->group));
    int accesses = 0;
    for (int group = 0; group < groups; group++)
        accesses += worst_bank(tile, phase, order, group * tile->group);
    return (double)accesses / groups;
}

/* The index of the table that a phase reads most; zero if there is none. */
static wf_index table_index(const wf_pass *pass, const wf_phase *phase, bool *is_large) {
    wf_index index = {{0}};
    for (int i = phase->first_step; i < phase->end_step && !*is_large; i++) {
        const wf_step *step = &pass->steps[i];
        if (step->kind == WF_OP && wf_op_of(pass, step)->offset_bytes > 0) {
            *is_large = true;
            return wf_op_order(pass, step);
        }
        *is_large = step->kind == WF_MULTIPLY;
        if (*is_large || (step->kind == WF_TWIDDLE && !step->index.weight[phase->held.digits[0]]))
            index = step->index;
        else if (step->kind == WF_TWIDDLE)
            index = step->other;
    }
    return index;
}

/* The thread orders that a phase may take, the best for its tables first. */
static int list_orders(const wf_schedule *kernel, int number, wf_digit_list orders[MAX_ORDERS]) {
    const wf_phase *phase = &kernel->phases[number];
    orders[0] = orders[1] = orders[2] = phase->spread;
    if (number == 0 || number == kernel->phase_count - 1 || phase->remote)
        return 1;
    wf_sort_by_view(kernel, &kernel->pass.destination, &orders[2]);

    bool is_large = false;
    wf_index index = table_index(&kernel->pass, phase, &is_large);
    int64_t keys[WF_MAX_DIGITS];
    for (int digit = 0; digit < WF_MAX_DIGITS; digit++)
        keys[digit] = digit < WF_MAX_AXES && index.weight[digit] ? index.weight[digit] : INT64_MAX;
    /* Lines that lie side by side read the same entries, which is better still. */
    if (phase->spread.digits[0] == WF_LINE_DIGIT)
        keys[WF_LINE_DIGIT] = 0;
    wf_sort_digits(&orders[0], keys);
    return is_large ? 1 : MAX_ORDERS;
}

static double best_order(const layout *tile, int number, wf_digit_list *best) {
    const double price_of_scattered_tables = 0.2;
    wf_digit_list orders[MAX_ORDERS];
    int count = list_orders(tile->kernel, number, orders);
    double least = 0;
    for (int i = 0; i < count && (i == 0 || least > 1); i++) {
        double cost = conflicts(tile, &tile->kernel->phases[number], &orders[i]) +
                      (i > 0 ? price_of_scattered_tables : 0);
        if (i == 0 || cost < least) {
            least = cost;
            *best = orders[i];
        }
    }
    return least;
}

static double layout_cost(const layout *tile, int unpadded_points) {
    int last = tile->kernel->phase_count - 1;
    double accesses = 0;
    for (int number = 0; number <= last; number++) {
        wf_digit_list order;
        accesses += best_order(tile, number, &order) * (number == 0 || number == last ? 1 : 2);
    }
    return accesses / (2 * last) + PADDING_PRICE * tile->points / unpadded_points;
}

/* Tries each padding of one digit. The digits outside it keep their banks, so that each digit can
 * be improved alone. */
static void improve_digit(layout *best, int level, int capacity, int unpadded_points) {
    layout start = *best;
    double least = layout_cost(best, unpadded_points);
    for (int padding = 0; padding < start.group; padding++) {
        for (int keep_outer = 0; keep_outer < 2; keep_outer++) {
            layout tile = start;
            tile.padding[tile.nesting.digits[level]] = padding;
            place_digits(&tile);
            for (int i = level + 1; keep_outer && i < tile.nesting.count; i++) {
                int digit = tile.nesting.digits[i];
                int shift = start.strides[digit] - tile.strides[digit];
                tile.padding[digit] = (tile.padding[digit] + shift) & (tile.group - 1);
                place_digits(&tile);
            }
            double cost = tile.points <= capacity ? layout_cost(&tile, unpadded_points) : least;
            if (cost < least) {
                least = cost;
                *best = tile;
            }
        }
    }
}

/* Room for each digit's largest extent between phases. */
static void measure_digits(const wf_schedule *kernel, layout *tile) {
    const wf_pass *pass = &kernel->pass;
    tile->extents[WF_LINE_DIGIT] = kernel->lines;
    for (int i = 1; i < kernel->phase_count; i++) {
        int64_t extents[WF_MAX_AXES];
        wf_extents_at(pass, kernel->phases[i].first_step, extents);
        int paired = wf_paired_digit(pass, kernel->phases[i].first_step);
        for (int digit = 0; digit < pass->axis_count; digit++) {
            int64_t extent = digit == paired ? wf_ceil_div(extents[digit], 2) : extents[digit];
            if (wf_is_tile_axis(pass, digit))
                tile->extents[digit] = (int)wf_max(tile->extents[digit], extent);
        }
    }
    if (kernel->cluster > 1)
        tile->extents[kernel->cluster_digit] = kernel->cluster_share;
    for (int digit = 0; digit < WF_MAX_DIGITS; digit++)
        if (tile->extents[digit] > 1)
            tile->nesting.digits[tile->nesting.count++] = digit;
}

void wf_lay_out_tile(wf_schedule *kernel, int capacity) {
    kernel->local_points = 0;
    kernel->conflicts = 1;
    if (kernel->phase_count == 1)
        return;
    layout tile = {.kernel = kernel,
                   .group =
                       BANK_ROW_BYTES / wf_element_bytes(WF_INTERLEAVED, kernel->pass.precision)};
    measure_digits(kernel, &tile);
    /* Another block's memory is reached fastest in runs, as global memory is. */
    bool ends_remote = kernel->phases[kernel->phase_count - 1].remote && !kernel->phases[0].remote;
    wf_sort_by_view(kernel, ends_remote ? &kernel->pass.destination : &kernel->pass.source,
                    &tile.nesting);
    place_digits(&tile);

    int unpadded_points = tile.points;
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (int level = tile.nesting.count - 1; level > 0; level--)
            improve_digit(&tile, level, capacity, unpadded_points);

    for (int number = 0; number < kernel->phase_count; number++)
        best_order(&tile, number, &kernel->phases[number].spread);
    for (int digit = 0; digit < WF_MAX_DIGITS; digit++)
        kernel->local_strides[digit] = tile.strides[digit];
    kernel->local_points = tile.points;
    kernel->conflicts = layout_cost(&tile, tile.points) - PADDING_PRICE;
}
