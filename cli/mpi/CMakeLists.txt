add_executable(wefft_mpi_cli
  bench.c box_file.c cases.c check.c fftw.c main.c model.c part.c transform.c verify.c world.c)
# For `model`, which runs the library's own decomposition.
set_source_files_properties(model.c PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(wefft_mpi_cli PRIVATE wefft_commands wefft_mpi_static)
set_target_properties(wefft_mpi_cli PROPERTIES
  OUTPUT_NAME wefft-mpi RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS wefft_mpi_cli RUNTIME DESTINATION bin)
