/* The `wefft` program: runs a command, and reports its failure. */
#include "bench.h"
#include "program.h"
#include "progress.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool run_bench(int argc, char **argv, message *error) {
    (void)error;
    return bench_command(argc, argv) == EXIT_SUCCESS;
}

static const command bench_entry = {
    .name = "bench",
    .summary = "race wefft against the other FFT libraries on this machine",
    .run = run_bench,
};

static const command *const commands[] = {&devices_command,
                                          &transform_command,
                                          &explain_command,
                                          &precompile_command,
                                          &verify_command,
                                          &bench_entry,
                                          NULL};

int main(int argc, char **argv) {
    message error = {""};
    bool ok = program_run(&(program){"wefft", "", commands, false}, argc, argv, &error);
    if (ok && (fflush(stdout) != 0 || ferror(stdout)))
        ok = FAIL(&error, "cannot write the output: %s", strerror(errno));
    if (!ok && error.text[0] != '\0') {
        progress_clear();
        fprintf(stderr, "wefft: %s\n", error.text);
    }
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
