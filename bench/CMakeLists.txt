add_library(wefft_bench STATIC random_suites.c suites.c)
target_include_directories(wefft_bench PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(wefft_bench PRIVATE m)
