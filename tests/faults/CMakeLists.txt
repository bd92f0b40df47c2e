# It needs no cmocka, for scripts/gpu-check.sh.
add_executable(test_large test_large.c)
target_link_libraries(test_large PRIVATE wefft_solver_harness)
if(NOT WEFFT_TESTS)
  return()
endif()

set(here ${CMAKE_CURRENT_SOURCE_DIR})
add_skippable_test(faults_large_scaled_down ${here}/large.sh $<TARGET_FILE:test_large> cpu small)
