/* The tests of wefft inside a CUDA program, in the order in which they run. */
#ifndef WEFFT_TESTS_API_CUDA_RUNTIME_TESTS_H
#define WEFFT_TESTS_API_CUDA_RUNTIME_TESTS_H

#define TESTS(X)                                                                                   \
    X(largest_tile_and_cluster)                                                                    \
    X(no_context_is_left_current)                                                                  \
    X(the_current_context_is_adopted)                                                              \
    X(two_contexts_on_one_gpu)                                                                     \
    X(two_streams_take_turns)                                                                      \
    X(two_streams_with_workspaces)                                                                 \
    X(graphs_of_each_algorithm)                                                                    \
    X(replays_take_turns)                                                                          \
    X(graphs_of_pme)                                                                               \
    X(graphs_of_rz)                                                                                \
    X(destroy_in_flight)                                                                           \
    X(out_of_device_memory)                                                                        \
    X(planning_does_not_ruin_a_capture)                                                            \
    X(close_in_flight)                                                                             \
    X(exit_with_live_plans)

#define DECLARE_TEST(name) void name(void);
TESTS(DECLARE_TEST)

/* The end of exit_with_live_plans. */
void clean_up_late(void);

#endif
