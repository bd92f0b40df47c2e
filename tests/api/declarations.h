/* Compares a driver's list of constants or functions with the vendor's header. */
#ifndef WEFFT_TESTS_API_DECLARATIONS_H
#define WEFFT_TESTS_API_DECLARATIONS_H

#include "api/check.h"

#include <stdbool.h>

typedef struct declaration {
    const char *name;
    bool agrees;
} declaration;

#define CONSTANT(name, value) {#name, (name) == (value)},

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `result` is a type */
#define HAS_TYPE(function, result, ...)                                                            \
    __builtin_types_compatible_p(__typeof__(function), result(__VA_ARGS__))
#define FUNCTION(member, function, ...) {#function, HAS_TYPE(function, __VA_ARGS__)},

static inline void assert_all_agree(const declaration *declarations, int count) {
    for (int i = 0; i < count; i++)
        if (!declarations[i].agrees)
            fail_msg("%s differs from the vendor's header", declarations[i].name);
}

#endif
