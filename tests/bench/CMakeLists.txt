wefft_test(bench_suites test_suites.c)
target_link_libraries(bench_suites PRIVATE wefft_bench)

wefft_peer_module(direct_peer direct_peer.c)

add_test(NAME bench_race COMMAND ${PROJECT_SOURCE_DIR}/tests/cli/run_pytest.sh ${WEFFT_PYTHON}
  ${CMAKE_CURRENT_SOURCE_DIR}/test_race.py)
set_tests_properties(bench_race PROPERTIES SKIP_RETURN_CODE 77
  ENVIRONMENT "WEFFT=$<TARGET_FILE:wefft_cli>;DIRECT_PEER=$<TARGET_FILE:direct_peer>")
