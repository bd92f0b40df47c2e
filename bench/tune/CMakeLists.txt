# Tools for those who change the GPU generator or its model. They reach into the library.
add_executable(wefft_sample EXCLUDE_FROM_ALL sample.c)
target_include_directories(wefft_sample PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(wefft_sample PRIVATE wefft_bench wefft_static m)

add_library(wefft_predict MODULE EXCLUDE_FROM_ALL predict.c)
target_include_directories(wefft_predict PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(wefft_predict PRIVATE wefft_static m)
