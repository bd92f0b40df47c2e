/* wefft inside a CUDA program: contexts, streams, graphs and lifetimes. It needs a GPU but no
 * cmocka. The first failure ends it, and a test's name as the argument runs only that test. */
#include "api/cuda_runtime/fixture.h"
#include "api/cuda_runtime/tests.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ENTRY(name) {#name, name},

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } ALL[] = {TESTS(ENTRY)};
    /* Registered before CUDA starts, so it runs after CUDA's own exit handlers. */
    REQUIRE(atexit(clean_up_late) == 0);
    set_up();
    int passed = 0;
    for (size_t i = 0; i < sizeof ALL / sizeof *ALL; i++) {
        if (argc > 1 && strcmp(argv[1], ALL[i].name) != 0)
            continue;
        printf("%s: ", ALL[i].name);
        fflush(stdout);
        ALL[i].run();
        printf("ok\n");
        passed++;
    }
    REQUIRE(passed > 0);
    return 0;
}
