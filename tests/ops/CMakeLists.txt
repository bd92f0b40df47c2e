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
