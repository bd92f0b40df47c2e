add_executable(test_abi test_abi.c)
target_link_libraries(test_abi PRIVATE wefft)
add_test(NAME abi COMMAND test_abi)

if(MPI_C_FOUND)
  add_executable(test_mpi_abi test_abi.c)
  target_compile_definitions(test_mpi_abi PRIVATE OF_MPI)
  target_link_libraries(test_mpi_abi PRIVATE wefft_mpi)
  add_test(NAME abi_of_mpi COMMAND test_mpi_abi)
endif()

add_test(NAME abi_is_recorded COMMAND ${CMAKE_COMMAND}
  -DHEADERS=${PROJECT_SOURCE_DIR}/include/wefft -P ${CMAKE_CURRENT_SOURCE_DIR}/recorded.cmake)
