/* The `wefft` program: finds the command, and reports its failure. */
#include "bench.h"
#include "commands.h"
#include "progress.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wefft/wefft.h>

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

static const char problem_help[] =
    "A PROBLEM is one word, kind:precision:AxBxC[,option...], such as r2c:f32:84x84x72.\n"
    "  kind        c2c, r2c or c2r; the shape holds the real lengths, slowest first\n"
    "              dct1 to dct4 or dst1 to dst4; dct2+dst1 gives each transformed axis its own\n"
    "  precision   f32, f64, f16 or bf16\n"
    "  options     batch=N, axes=0+2, stride=S, istrides=a/b/c, ostrides=a/b/c, scale=X,\n"
    "              forward, inverse, inplace, overwrite, split, split-in, split-out,\n"
    "              caller-workspace\n";

static void print_help(FILE *stream) {
    fputs("usage: wefft COMMAND [arguments]\n"
          "       wefft COMMAND --help\n"
          "       wefft --version\n\n",
          stream);
    for (const command *const *entry = commands; *entry != NULL; entry++)
        fprintf(stream, "  %-11s %s\n", (*entry)->name, (*entry)->summary);
    fprintf(stream, "\n%s", problem_help);
}

static bool asks_for_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static bool run_command(const command *chosen, int argc, char **argv, message *error) {
    for (int i = 1; i < argc && chosen->help != NULL && strcmp(argv[i], "--") != 0; i++) {
        if (asks_for_help(argv[i])) {
            fputs(chosen->help, stdout);
            if (strstr(chosen->help, "PROBLEM") != NULL)
                printf("\n%s", problem_help);
            return true;
        }
    }
    return chosen->run(argc, argv, error);
}

static bool dispatch(int argc, char **argv, message *error) {
    if (argc < 2) {
        print_help(stderr);
        return false;
    }
    if (asks_for_help(argv[1]) || strcmp(argv[1], "help") == 0) {
        print_help(stdout);
        return true;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("wefft %s\n", wefft_version());
        return true;
    }
    for (const command *const *entry = commands; *entry != NULL; entry++)
        if (strcmp(argv[1], (*entry)->name) == 0)
            return run_command(*entry, argc - 1, argv + 1, error);
    return FAIL(error, "unknown command '%s'; --help lists them", argv[1]);
}

int main(int argc, char **argv) {
    message error = {""};
    bool ok = dispatch(argc, argv, &error);
    if (ok && (fflush(stdout) != 0 || ferror(stdout)))
        ok = FAIL(&error, "cannot write the output: %s", strerror(errno));
    if (!ok && error.text[0] != '\0') {
        progress_clear();
        fprintf(stderr, "wefft: %s\n", error.text);
    }
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
