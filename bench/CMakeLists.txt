# `wefft bench`. It uses only wefft's public interface, and finds every peer at run time.
add_library(wefft_bench STATIC
  arena.c command.c json.c library.c planning.c problem.c race.c random_suites.c roster.c row.c
  sample.c suites.c table.c timing.c
  backends/cpu.c backends/cuda.c backends/opencl.c
  peers/copy.c peers/cufft.c peers/fftw.c peers/mkl.c peers/wefft.c)
target_include_directories(wefft_bench PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(wefft_bench PUBLIC wefft_cli_common PRIVATE m ${CMAKE_DL_LIBS})

add_subdirectory(modules)
add_subdirectory(tune)
