/* Finds the command, and prints help. */
#include "program.h"

#include <stdio.h>
#include <string.h>
#include <wefft/wefft.h>

static const char problem_help[] =
    "A PROBLEM is one word, kind:precision:AxBxC[,option...], such as r2c:f32:84x84x72.\n"
    "  kind        c2c, r2c or c2r; the shape holds the real lengths, slowest first\n"
    "              dct1 to dct4 or dst1 to dst4; dct2+dst1 gives each transformed axis its own\n"
    "  precision   f32, f64, f16 or bf16\n"
    "  options     batch=N, axes=0+2, stride=S, istrides=a/b/c, ostrides=a/b/c, scale=X,\n"
    "              forward, backward, inplace, overwrite, split, split-in, split-out,\n"
    "              caller-workspace, measure\n";

static void print_help(const program *self, FILE *stream) {
    if (self->is_silent)
        return;
    fprintf(stream, "usage: %s%s COMMAND [arguments]\n", self->launcher, self->name);
    fprintf(stream, "       %s COMMAND --help\n       %s --version\n\n", self->name, self->name);
    for (const command *const *entry = self->commands; *entry != NULL; entry++)
        fprintf(stream, "  %-11s %s\n", (*entry)->name, (*entry)->summary);
    fprintf(stream, "\n%s", problem_help);
}

static bool asks_for_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static bool run_command(const program *self, const command *chosen, int argc, char **argv,
                        message *error) {
    for (int i = 1; i < argc && chosen->help != NULL && strcmp(argv[i], "--") != 0; i++) {
        if (!asks_for_help(argv[i]))
            continue;
        if (!self->is_silent)
            fputs(chosen->help, stdout);
        if (!self->is_silent && strstr(chosen->help, "PROBLEM") != NULL)
            printf("\n%s", problem_help);
        return true;
    }
    return chosen->run(argc, argv, error);
}

bool program_run(const program *self, int argc, char **argv, message *error) {
    if (argc < 2) {
        print_help(self, stderr);
        return FAIL(error, "expected a command");
    }
    if (asks_for_help(argv[1]) || strcmp(argv[1], "help") == 0) {
        print_help(self, stdout);
        return true;
    }
    if (strcmp(argv[1], "--version") == 0) {
        if (!self->is_silent)
            printf("%s %s\n", self->name, wefft_version());
        return true;
    }
    for (const command *const *entry = self->commands; *entry != NULL; entry++)
        if (strcmp(argv[1], (*entry)->name) == 0)
            return run_command(self, *entry, argc - 1, argv + 1, error);
    return FAIL(error, "unknown command '%s'; --help lists them", argv[1]);
}
