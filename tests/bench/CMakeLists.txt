wefft_test(bench_suites test_suites.c)
target_link_libraries(bench_suites PRIVATE wefft_bench)

wefft_peer_module(direct_peer direct_peer.c)

add_test(NAME bench_race COMMAND ${PROJECT_SOURCE_DIR}/tests/cli/run_pytest.sh ${WEFFT_PYTHON}
  ${CMAKE_CURRENT_SOURCE_DIR}/test_race.py)
set_tests_properties(bench_race PROPERTIES SKIP_RETURN_CODE 77
  ENVIRONMENT "WEFFT=$<TARGET_FILE:wefft_cli>;DIRECT_PEER=$<TARGET_FILE:direct_peer>")

wefft_test(bench_pipeline_words test_pipeline_words.c)
target_link_libraries(bench_pipeline_words PRIVATE wefft_bench)

wefft_test(bench_helper_kernels test_helper_kernels.c ../gpu/fiber.c)
target_link_libraries(bench_helper_kernels PRIVATE wefft_bench ${CMAKE_DL_LIBS})
target_compile_definitions(bench_helper_kernels PRIVATE TEST_CC="${CMAKE_C_COMPILER}")

if(EXISTS ${WEFFT_CUDA_HEADERS}/cuda.h)
  wefft_test(bench_cuda_calls test_cuda_calls.c)
  target_include_directories(bench_cuda_calls PRIVATE ${PROJECT_SOURCE_DIR}/bench)
  target_include_directories(bench_cuda_calls SYSTEM PRIVATE ${WEFFT_CUDA_HEADERS})
else()
  skipped_test(bench_cuda_calls "cuda.h and nvrtc.h were not found")
endif()

add_test(NAME bench_pipelines COMMAND ${PROJECT_SOURCE_DIR}/tests/cli/run_pytest.sh ${WEFFT_PYTHON}
  ${CMAKE_CURRENT_SOURCE_DIR}/test_pipelines.py)
set_tests_properties(bench_pipelines PROPERTIES SKIP_RETURN_CODE 77
  ENVIRONMENT "WEFFT=$<TARGET_FILE:wefft_cli>")
