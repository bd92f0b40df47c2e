/* Holds the headers and a shared library to the record of what has been released. A removed or
 * changed function, field or value fails to compile or link here.
 *
 * A record only grows. Add a line for each new name. A new field goes at the end of a struct that
 * starts with `size`, at or beyond the size that was recorded, and then that size is raised. */
#include <stdio.h>
#include <wefft/box.h>
#include <wefft/convolution.h>
#include <wefft/op.h>
#include <wefft/planewave.h>
#include <wefft/pme.h>
#include <wefft/rz.h>

#ifdef OF_MPI
#include <wefft/mpi.h>
#define RECORD "mpi.inc"
#else
#define RECORD "core.inc"
#endif

/* The sizes and offsets are those of 64-bit Linux. */
#define HAS_RECORDED_LAYOUT (sizeof(void *) == 8)

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and members */
#define SAME_TYPE(thing, ...) __builtin_types_compatible_p(__typeof__(thing), __VA_ARGS__)
#define VALUE(name, value) _Static_assert(name == (value), #name " has another value");
#define TYPE(name, ...) _Static_assert(SAME_TYPE(name, __VA_ARGS__), #name " has another type");
#define STRUCT(name, bytes)                                                                        \
    _Static_assert(!HAS_RECORDED_LAYOUT || sizeof(name) == (bytes), #name " has another size");
#define FIELD(name, member, offset, ...)                                                           \
    _Static_assert(SAME_TYPE(((name *)0)->member, __VA_ARGS__), #member " has another type");      \
    _Static_assert(!HAS_RECORDED_LAYOUT || offsetof(name, member) == (offset), #member " moved");
#define INITIALISER(macro, name) failures += (name){macro}.size != sizeof(name);
#define FUNCTION(name, ...) TYPE(name, __VA_ARGS__) linked = (void (*)(void))name, functions++;
/* NOLINTEND(bugprone-macro-parentheses) */

static void (*volatile linked)(void);

int main(void) {
    int functions = 0, failures = 0;
#include RECORD
    printf("%d functions are as recorded; %d initialisers are not\n", functions, failures);
    return failures > 0;
}
