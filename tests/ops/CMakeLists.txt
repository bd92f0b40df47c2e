# It needs no cmocka, so that scripts/gpu-check.sh can build it on any machine with a GPU.
add_executable(test_random_ops case.c definition.c test_random_ops.c)
target_include_directories(test_random_ops PRIVATE
  ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/cli)
target_link_libraries(test_random_ops PRIVATE wefft_static m)
if(NOT WEFFT_TESTS)
  return()
endif()

function(random_ops name limits)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT WEFFT_LIMITS=${limits})
endfunction()

set(shrunken tile_bytes=512,max_prime=13,max_radix=8)
set(on_oclgrind ${PROJECT_SOURCE_DIR}/tests/on_oclgrind.sh $<TARGET_FILE:test_random_ops> opencl)
random_ops(ops_oclgrind "" ${on_oclgrind} 1 60 200)
random_ops(ops_oclgrind_shrunken ${shrunken},threads=32 ${on_oclgrind} 101 130 300)
random_ops(ops_cpu "" test_random_ops cpu 1 2000 3000)
random_ops(ops_cpu_large "" test_random_ops cpu 2001 2150 100000)
random_ops(ops_cpu_shrunken ${shrunken} test_random_ops cpu 1 2000 3000)

# A small card, on which these sizes take clusters or chains.
set(small_card processors=2,tile_bytes=4096,processor_bytes=16384,threads=64,max_radix=8,max_prime=7)
target_link_libraries(test_random_ops PRIVATE wefft_simulated_device)
random_ops(ops_clusters ${small_card},chain_bytes=0 test_random_ops simulated 1 14 6000)
random_ops(ops_chains ${small_card},cluster=1,chain_bytes=8192,cache_bytes=32768
  test_random_ops simulated 21 32 20000)

# Bluestein's padding then lies below another factor of the same axis.
random_ops(ops_small_primes max_prime=5,max_radix=4,threads=32 test_random_ops simulated 51 60 120)

wefft_test(test_op_rules test_op_rules.c)
target_link_libraries(test_op_rules PRIVATE wefft_simulated_device)
