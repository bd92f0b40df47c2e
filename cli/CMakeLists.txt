# What the commands and the benchmark share. Like them, it uses only the public header.
add_library(wefft_cli_common STATIC
  device.c layout.c message.c options.c parallel.c problem_text.c progress.c scalar.c
  pipeline.c pipeline_plans.c wave_map.c)
target_include_directories(wefft_cli_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(wefft_cli_common PUBLIC wefft_static m Threads::Threads)

# The commands are a library so that the tests can reach their parts.
add_library(wefft_commands STATIC
  devices.c explain.c precompile.c program.c
  transform/command.c transform/fftn.c transform/npy.c transform/npy_header.c
  transform/output_file.c transform/request.c
  verify/accuracy.c verify/arena.c verify/campaign.c verify/check.c verify/command.c
  verify/generate.c verify/known.c verify/reference.c verify/reference_r2r.c verify/walk.c)
target_link_libraries(wefft_commands PUBLIC wefft_cli_common wefft_bench)

add_executable(wefft_cli main.c)
target_link_libraries(wefft_cli PRIVATE wefft_commands)
set_target_properties(wefft_cli PROPERTIES
  OUTPUT_NAME wefft RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS wefft_cli RUNTIME DESTINATION bin)

if(MPI_C_FOUND)
  add_subdirectory(mpi)
endif()
