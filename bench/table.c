/* The table of rows and the summary by class. */
#include "table.h"

#include "backend.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void print_setting(const bench_site *site, const bench_roster *roster) {
    printf("wefft %s on %s: %s\n", wefft_version(), wefft_device_name(site->device),
           wefft_device_description(site->device));
    for (int i = 0; i < roster->candidate_count; i++) {
        const bench_candidate *candidate = &roster->candidates[i];
        printf("%s: %s%s\n", candidate->name,
               candidate->peer ? "" : "not found: ", candidate->report.text);
    }
    printf("Microseconds, %s of %d rounds. A ratio is the peer's time over wefft's: above 1, "
           "wefft is faster.\n",
           site->backend->takes_best ? "best" : "median", site->backend->rounds);
    fflush(stdout);
}

bench_table bench_table_begin(const bench_site *site, const bench_roster *roster,
                              const bench_row *rows, int count) {
    print_setting(site, roster);
    bench_table table = {.roster = roster, .class_name = ""};
    for (int i = 0; i < count; i++) {
        int width = (int)strlen(rows[i].item.word);
        table.word_width = width > table.word_width ? width : table.word_width;
        table.has_in_place_column |= rows[i].heats[BENCH_IN_PLACE].wefft.outcome != BENCH_ABSENT;
    }
    return table;
}

enum { TIME_WIDTH = 8 };

static int peer_width(const bench_table *table, int peer) {
    int name_width = (int)strlen(table->roster->peers[peer]->name);
    return name_width > TIME_WIDTH ? name_width : TIME_WIDTH;
}

static void print_heading(const bench_table *table) {
    printf("\n%-*s pass plan-ms    wefft", table->word_width, table->class_name);
    if (table->has_in_place_column)
        printf(" in-place");
    for (int i = 0; i < table->roster->peer_count; i++)
        printf(" %*s ratio", peer_width(table, i), table->roster->peers[i]->name);
    putchar('\n');
}

/* Small values get more decimals, so that all have at least three digits. */
static void print_number(int width, double value) {
    printf(" %*.*f", width, (value < 1000) + (value < 10) + (value < 1), value);
}

static void print_time(int width, const bench_entry *entry) {
    if (entry->outcome == BENCH_RACING && entry->seconds > 0)
        print_number(width, 1e6 * entry->seconds);
    else
        printf(" %*s", width, entry->outcome == BENCH_DISAGREES ? "WRONG" : "-");
}

static void print_trouble(const bench_entry *entry, const char *if_skipped) {
    if (entry->outcome == BENCH_SKIPPED)
        printf("    %s %s: %s\n", entry->peer->name, if_skipped, entry->reason.text);
    if (entry->outcome == BENCH_DISAGREES)
        printf("    *** %s DISAGREES WITH WEFFT: %s\n", entry->peer->name, entry->reason.text);
}

void bench_table_add(bench_table *table, const bench_row *row) {
    if (strcmp(table->class_name, row->item.class_name) != 0) {
        table->class_name = row->item.class_name;
        print_heading(table);
    }
    const bench_entry *wefft = &row->heats[BENCH_AS_GIVEN].wefft;
    const bench_entry *in_place = &row->heats[BENCH_IN_PLACE].wefft;
    printf("%-*s %4d", table->word_width, row->item.word, wefft->plan.passes);
    print_number(7, 1e3 * wefft->plan_seconds);
    print_time(TIME_WIDTH, wefft);
    if (table->has_in_place_column)
        print_time(TIME_WIDTH, in_place);
    for (int i = 0; i < table->roster->peer_count; i++) {
        const bench_entry *peer = bench_row_peer(row, i);
        print_time(peer_width(table, i), peer);
        if (peer->ratio > 0)
            printf(" %5.2f", peer->ratio);
        else
            printf(" %5s", "-");
    }
    putchar('\n');
    print_trouble(wefft, "FAILED");
    print_trouble(in_place, "FAILED in place");
    for (int i = 0; i < table->roster->peer_count; i++)
        print_trouble(bench_row_peer(row, i), "skipped");
    fflush(stdout);
}

/* A NULL class takes every row. */
static void summarize_peer(const bench_table *table, const bench_row *rows, int count,
                           const char *class_name, int peer) {
    int raced = 0;
    double log_sum = 0;
    const bench_row *worst = NULL;
    for (const bench_row *row = rows; row < rows + count; row++) {
        double ratio = bench_row_peer(row, peer)->ratio;
        if (ratio <= 0 || (class_name && strcmp(class_name, row->item.class_name) != 0))
            continue;
        raced++;
        log_sum += log(ratio);
        if (!worst || ratio < bench_row_peer(worst, peer)->ratio)
            worst = row;
    }
    if (worst)
        printf("%-10s %-12s %4d %7.3f %6.2f  %s\n", class_name ? class_name : "all",
               table->roster->peers[peer]->name, raced, exp(log_sum / raced),
               bench_row_peer(worst, peer)->ratio, worst->item.word);
}

static bool opens_class(const bench_row *rows, int index) {
    for (int i = 0; i < index; i++)
        if (strcmp(rows[i].item.class_name, rows[index].item.class_name) == 0)
            return false;
    return true;
}

void bench_table_summarize(const bench_table *table, const bench_row *rows, int count) {
    printf("\n%-10s %-12s %4s %7s %6s\n", "class", "peer", "rows", "geomean", "worst");
    for (int peer = 0; peer < table->roster->peer_count; peer++) {
        int classes = 0;
        for (int i = 0; i < count; i++) {
            if (opens_class(rows, i)) {
                summarize_peer(table, rows, count, rows[i].item.class_name, peer);
                classes++;
            }
        }
        if (classes > 1)
            summarize_peer(table, rows, count, NULL, peer);
    }
}
