/* Names the rare paths of the generator, and finds which of them a draft takes. */
#ifndef TESTS_GPU_TRAITS_H
#define TESTS_GPU_TRAITS_H

#include "gpu/draft.h"

#define TRAITS(X)                                                                                  \
    X(STAGED_LOAD)                                                                                 \
    X(STAGED_STORE)                                                                                \
    X(STAGED_REAL_LOAD)                                                                            \
    X(STAGED_REAL_STORE)                                                                           \
    X(MERGED_PHASE)                                                                                \
    X(CLUSTER_IN_FIRST_PHASE)                                                                      \
    X(CLUSTER_IN_MIDDLE_PHASE)                                                                     \
    X(CLUSTER_IN_LAST_PHASE)                                                                       \
    X(CLUSTER_IN_MERGED_PHASE)                                                                     \
    X(CLUSTER_ON_R2C_DIGIT)                                                                        \
    X(CLUSTER_ON_C2R_DIGIT)                                                                        \
    X(CLUSTER_ON_BLUESTEIN_DIGIT)                                                                  \
    X(CLUSTER_ON_RESIZED_DIGIT)                                                                    \
    X(CLUSTER_WITH_RAGGED_SHARES)                                                                  \
    X(CLUSTER_WITH_SEVERAL_LINES)                                                                  \
    X(CLUSTER_OF_16)                                                                               \
    X(CLUSTER_IN_PLACE)                                                                            \
    X(CHAIN_OF_2)                                                                                  \
    X(CHAIN_OF_3)                                                                                  \
    X(CHAIN_OF_4)                                                                                  \
    X(CHAIN_AFTER_A_CHAIN)                                                                         \
    X(CHAIN_IN_PLACE)                                                                              \
    X(CHAIN_OF_R2C)                                                                                \
    X(CHAIN_OF_C2R)                                                                                \
    X(CHAIN_OF_REAL_IN_PLACE)                                                                      \
    X(CHAIN_OF_LONG_BLUESTEIN)                                                                     \
    X(CHAIN_OF_HALVES)                                                                             \
    X(CHAIN_OF_SPLIT_ARRAYS)                                                                       \
    X(CHAIN_WITH_RAGGED_CHUNK)                                                                     \
    X(CHAIN_WITH_SLICED_CHUNKS)                                                                    \
    X(CHAIN_WITH_PADDING)                                                                          \
    X(CHAIN_WITH_NEGATIVE_STRIDE)

#define TRAIT_ENUMERATOR(name) name,
typedef enum trait { TRAITS(TRAIT_ENUMERATOR) TRAIT_COUNT } trait;

typedef struct traits {
    bool has[TRAIT_COUNT];
} traits;

traits traits_of(const draft *plan);

/* Seeds after which a trait that has not come up is taken to be out of reach. */
enum { MOST_DRAFTS = 20000 };

/* Goes through the seeds from 1, and checks just enough drafts for each trait to occur `times`
 * times. Fails the test if one is too rare. */
void cover_traits(int times, void (*check)(const draft *plan, void *data), void *data);

#endif
