/* JSON output, one line for each row. */
#include "json.h"

static void write_string(FILE *file, const char *text) {
    fputc('"', file);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < ' ' || *c == '"' || *c == '\\')
            fprintf(file, "\\u%04x", *c);
        else
            fputc(*c, file);
    }
    fputc('"', file);
}

static void write_key(FILE *file, const char *before, const char *key) {
    fputs(before, file);
    write_string(file, key);
    fputs(": ", file);
}

static void write_text(FILE *file, const char *before, const char *key, const char *text) {
    write_key(file, before, key);
    write_string(file, text);
}

static void write_entry(FILE *file, const bench_entry *entry) {
    if (entry->outcome == BENCH_DISAGREES) {
        write_text(file, "{", "disagrees", entry->reason.text);
    } else if (entry->outcome == BENCH_SKIPPED) {
        write_text(file, "{", "skipped", entry->reason.text);
    } else if (entry->seconds <= 0) {
        write_text(file, "{", "skipped", "wefft did not run");
    } else {
        fprintf(file, "{\"seconds\": %.6g, \"plan_seconds\": %.4g", entry->seconds,
                entry->plan_seconds);
        if (entry->plan.passes > 0)
            fprintf(file, ", \"passes\": %d", entry->plan.passes);
        if (entry->ratio > 0)
            fprintf(file, ", \"ratio\": %.6g", entry->ratio);
    }
    fputc('}', file);
}

static void write_row(FILE *file, const bench_roster *roster, const bench_row *row) {
    static const char *const heat_keys[BENCH_HEATS] = {"wefft", "wefft_in_place"};
    write_text(file, "\n  {", "class", row->item.class_name);
    write_text(file, ", ", "problem", row->item.word);
    for (int heat = 0; heat < BENCH_HEATS; heat++) {
        if (row->heats[heat].wefft.outcome != BENCH_ABSENT) {
            write_key(file, ", ", heat_keys[heat]);
            write_entry(file, &row->heats[heat].wefft);
        }
    }
    fputs(", \"peers\": {", file);
    for (int i = 0; i < roster->peer_count; i++) {
        write_key(file, i > 0 ? ", " : "", roster->peers[i]->name);
        write_entry(file, bench_row_peer(row, i));
    }
    fputs("}}", file);
}

static void write_candidates(FILE *file, const bench_roster *roster, bool found) {
    fprintf(file, ",\n \"%s\": {", found ? "peers" : "missing_peers");
    const char *separator = "";
    for (int i = 0; i < roster->candidate_count; i++) {
        const bench_candidate *candidate = &roster->candidates[i];
        if ((candidate->peer != NULL) == found) {
            write_text(file, separator, candidate->name, candidate->report.text);
            separator = ", ";
        }
    }
    fputc('}', file);
}

void bench_write_json(FILE *file, const bench_site *site, const bench_roster *roster,
                      const bench_row *rows, int count) {
    write_text(file, "{", "version", wefft_version());
    write_text(file, ",\n ", "device", wefft_device_name(site->device));
    write_text(file, ",\n ", "description", wefft_device_description(site->device));
    fprintf(file, ",\n \"threads\": %d", site->threads);
    write_candidates(file, roster, true);
    write_candidates(file, roster, false);
    fputs(",\n \"rows\": [", file);
    for (int i = 0; i < count; i++) {
        fputs(i > 0 ? "," : "", file);
        write_row(file, roster, &rows[i]);
    }
    fputs("\n ]}\n", file);
}
