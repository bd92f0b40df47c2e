wefft_test(test_routes test_routes.c interpreter.c)
wefft_test(test_tables test_tables.c interpreter.c)
wefft_test(test_butterflies test_butterflies.c interpreter.c)

wefft_test(test_lengths test_lengths.c)
target_link_libraries(test_lengths PRIVATE wefft_gpu_testing)
wefft_test(test_op_routes test_op_routes.c interpreter.c ../ops/case.c ../ops/definition.c)
target_include_directories(test_op_routes PRIVATE ${PROJECT_SOURCE_DIR}/cli)
